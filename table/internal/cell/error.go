package cell

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// ValueError reports a cell that is no value of its field's type.
type ValueError struct {
	Field    field.Field
	Text     string
	notation *Notation
}

func (e *ValueError) Error() string {
	n, t := e.notation, e.Field.Type
	if _, valid := n.parse(t, e.Text); valid {
		return fmt.Sprintf("%.60q would change if read as a %s, the type that a sample of the file showed; state the %s, with this one a %s",
			e.Text, t, n.options.Key("fields", ""), e.Wider())
	}
	message := fmt.Sprintf("%.60q is not a valid %s", e.Text, t)
	hasKeys := n.options.Format != plan.JSONLines
	if keys := n.keysThatRead(t, e.Text); keys != "" && hasKeys {
		return message + "; " + keys
	}
	switch wider := e.Wider(); {
	case wider != field.String && wider != t:
		return fmt.Sprintf("%s; give the field the type %s", message, wider)
	case meansNull(e.Text) && hasKeys:
		return fmt.Sprintf("%s; if it stands for null, add it to %s", message, n.options.Key("null_values", ""))
	case t.Temporal() && hasKeys:
		return fmt.Sprintf("%s under %s", message, n.options.Key("date_format", cmp.Or(n.dateFormat, "YYYY-MM-DD")))
	case n.typesInferred:
		return fmt.Sprintf("%s, the type that a sample of the file showed; state the %s, with this one a string", message, n.options.Key("fields", ""))
	default:
		return message
	}
}

// Wider returns the narrowest type that holds both the field's values and this one.
func (e *ValueError) Wider() field.Type { return e.notation.widen(e.Field.Type, e.Text) }

// keysThatRead says which keys of the source would make text a value of a type, or returns "".
func (n *Notation) keysThatRead(t field.Type, text string) string {
	var keys []string
	try := func(other Notation, key, setting string) {
		if value, ok := other.parse(t, text); ok {
			keys = append(keys, fmt.Sprintf("%s reads it as %s", n.options.Key(key, setting), column.Format(value)))
		}
	}
	if t.Numeric() {
		for _, mark := range decimalMarks {
			try(n.withMark(mark), "decimal_mark", strconv.Quote(string(mark)))
		}
	} else if t.Temporal() {
		for _, format := range dateFormats {
			try(n.withDateFormat(format), "date_format", format)
		}
	}
	return strings.Join(keys, ", and ")
}
