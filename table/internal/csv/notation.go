package csv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// notation is how a file spells numbers and dates.
type notation struct {
	mark byte
	// markStated allows thousands separators, which are otherwise ambiguous.
	markStated bool
	// dateFormat is the source's own, and layout is the same for the time package.
	dateFormat, layout string
	// isoDates reports that YYYY-MM-DD cannot be taken for the source's own format.
	isoDates bool
}

func newNotation(d plan.Dialect) (notation, error) {
	n := notation{mark: byte(cmp.Or(d.DecimalMark, '.')), markStated: d.DecimalMark != 0, dateFormat: d.DateFormat}
	if d.DateFormat != "" {
		if n.layout = dateLayout(d.DateFormat); n.layout == "" {
			return n, fmt.Errorf("`date_format: %s` must spell the year, month and day once each, as in DD.MM.YYYY", d.DateFormat)
		}
	}
	n.isoDates = !strings.HasPrefix(n.layout, "2006-2")
	return n, nil
}

// dateLayout translates a format such as DD.MM.YYYY or %d.%m.%Y, and ignores a time of day after it.
// It returns "" for one that does not spell a date.
func dateLayout(format string) string {
	format = strings.NewReplacer("%Y", "YYYY", "%y", "YY", "%m", "MM", "%b", "MMM", "%B", "MMMM", "%d", "DD", "%H", "H", "%I", "H").
		Replace(format)
	format, _, _ = strings.Cut(strings.ToUpper(format), "H")
	format = strings.TrimRight(format, " T'")
	month, day := "1", "2" // these take one digit or two
	if strings.Trim(format, "YMD") == "" {
		month, day = "01", "02"
	}
	layout := strings.NewReplacer(
		"YYYY", "2006", "YY", "06", "MMMM", "January", "MMM", "Jan", "MM", month, "M", month, "DD", day, "D", day,
	).Replace(format)
	probe := time.Date(2031, 11, 23, 0, 0, 0, 0, time.UTC)
	if back, err := time.Parse(layout, probe.Format(layout)); err != nil || !back.Equal(probe) {
		return ""
	}
	return layout
}

// parse reads a trimmed cell that is not empty.
func (n *notation) parse(t field.Type, text string) (field.Value, bool) {
	text = strings.Replace(text, "\u2212", "-", 1) // the typographer's minus
	switch {
	case t.Numeric() && n.markStated:
		text = n.plainNumber(text)
	case t.Integer() && strings.HasSuffix(text, ".000"): // one, or a thousand?
		return field.Value{}, false
	case n.layout != "" && (t == field.Date || t == field.Timestamp):
		if micros, ok := n.parseMoment(text); ok && t == field.Timestamp {
			return field.Value{Type: t, Valid: true, Int: micros}, true
		} else if ok || !n.isoDates {
			return field.Value{Type: t, Valid: true, Int: micros / column.MicrosPerDay}, ok && micros%column.MicrosPerDay == 0
		}
	}
	return column.Parse(t, text)
}

// plainNumber drops the separators between groups of three digits, and makes the mark a point.
// It returns "" where a separator stands anywhere else.
func (n *notation) plainNumber(text string) string {
	const separators = ".,' \u00a0\u202f\u2019"
	whole, fraction, marked := strings.Cut(text, string(n.mark))
	if at := strings.IndexAny(whole, separators); at >= 0 {
		groups := strings.Split(whole, string([]rune(whole[at:])[0]))
		if first := strings.TrimLeft(groups[0], "+-"); first == "" || len(first) > 3 || first[0] == '0' {
			return ""
		}
		for _, group := range groups[1:] {
			if len(group) != 3 || strings.Trim(group, "0123456789") != "" {
				return ""
			}
		}
		whole = strings.Join(groups, "")
	}
	if marked {
		return whole + "." + fraction
	}
	return whole
}

// parseMoment reads a date in the source's own format, and perhaps a time of day after it.
func (n *notation) parseMoment(text string) (int64, bool) {
	date, clock := text, ""
	if before, _, timed := strings.Cut(text, ":"); timed {
		at := max(strings.LastIndexAny(before, " T"), 0)
		date, clock = text[:at], text[at:]
	}
	day, err := time.Parse(n.layout, date)
	if err != nil {
		return 0, false
	}
	for _, layout := range [...]string{" 3:04 PM", " 3:04:05 PM"} {
		if strings.HasSuffix(clock, "M") {
			if t, err := time.Parse(layout, clock); err == nil {
				clock = t.Format(" 15:04:05.999999")
			}
		}
	}
	return column.AtTime(day.UnixMicro()/column.MicrosPerDay, clock)
}

// lackingKey says which key of the source would make text a value of a type, or returns "".
func (n *notation) lackingKey(t field.Type, text string) string {
	var keys []string
	try := func(d plan.Dialect, key string) {
		other, _ := newNotation(d)
		if value, ok := other.parse(t, text); ok {
			keys = append(keys, fmt.Sprintf("`%s` reads it as %s", key, column.Format(value)))
		}
	}
	if t.Numeric() {
		try(plan.Dialect{DecimalMark: ','}, `decimal_mark: ","`)
		try(plan.Dialect{DecimalMark: '.'}, `decimal_mark: "."`)
	} else if t != field.Bool {
		for _, format := range [...]string{
			"DD.MM.YYYY", "DD/MM/YYYY", "MM/DD/YYYY", "DD-MM-YYYY", "MM-DD-YYYY", "DD/MM/YY", "MM/DD/YY", "YYYY.MM.DD",
			"YYYYMMDD", "D MMM YYYY", "D-MMM-YYYY", "D-MMM-YY", "MMM D, YYYY", "D MMMM YYYY", "MMMM D, YYYY",
		} {
			try(plan.Dialect{DateFormat: format}, "date_format: "+format)
		}
	}
	return strings.Join(keys, ", and ")
}

// meansNull reports whether other programs write text for a missing value.
func meansNull(text string) bool {
	return len(text) <= len("#DIV/0!") &&
		slices.Contains([]string{"NA", "N/A", "NULL", "NONE", `\N`, "-", "#N/A", "#DIV/0!", "#VALUE!", "#REF!"}, strings.ToUpper(text))
}

// ValueError reports a cell that is no value of its field's type.
type ValueError struct {
	Col      field.Col
	Type     field.Type
	Text     string
	notation *notation
}

func (e *ValueError) Error() string {
	message := fmt.Sprintf("%.60q is not a valid %s", e.Text, e.Type)
	if key := e.notation.lackingKey(e.Type, e.Text); key != "" {
		return message + "; " + key
	}
	switch wider := e.Wider(); {
	case wider != field.String:
		return fmt.Sprintf("%s; give the field the type %s", message, wider)
	case meansNull(e.Text):
		return message + "; only an empty cell is null"
	case e.Type == field.Date || e.Type == field.Timestamp:
		return fmt.Sprintf("%s under `date_format: %s`", message, cmp.Or(e.notation.dateFormat, "YYYY-MM-DD"))
	default:
		return message
	}
}

// Wider returns the narrowest type that holds both the field's values and this one.
func (e *ValueError) Wider() field.Type { return e.notation.widen(e.Type, e.Text) }
