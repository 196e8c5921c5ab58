package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
)

// binder resolves the names in definitions, one operator at a time.
type binder struct {
	settings
	dir      string
	report   *document.Report
	warnings diag.List

	// probed holds, for the operator being bound, the keys of an input that is a solution set.
	probed [2][]field.Col

	// indexes makes a look-up in a wide schema take constant time.
	indexes map[schemaID]map[string]field.Col
	// identities and nones hold the Forwards that operators of one width share.
	identities, nones map[int][][]field.Col
	statsFiles        map[string]*StatsDef
}

type schemaID struct {
	first *field.Field
	width int
}

func (b *binder) fail(at document.Value, fix, format string, args ...any) {
	b.report.Add(at.Message(fix, format, args...))
}

// narrow is the width up to which searching a schema beats hashing.
const narrow = 24

func (b *binder) find(fields field.Schema, name string) field.Col {
	if len(fields) <= narrow {
		return fields.Find(name)
	}
	id := schemaID{&fields[0], len(fields)}
	if b.indexes[id] == nil {
		if b.indexes == nil {
			b.indexes = map[schemaID]map[string]field.Col{}
		}
		b.indexes[id] = fields.Index()
	}
	if col, found := b.indexes[id][name]; found {
		return col
	}
	return field.None
}

// repeated returns the first of some items whose key an earlier one has, or -1.
func repeated[T any, K comparable](items []T, key func(T) K) int {
	if len(items) < 2 {
		return -1
	}
	seen := make(map[K]bool, len(items))
	for i, item := range items {
		if seen[key(item)] {
			return i
		}
		seen[key(item)] = true
	}
	return -1
}

func sharedForwards(cache *map[int][][]field.Col, width int, col func(int) field.Col) [][]field.Col {
	if (*cache)[width] == nil {
		if *cache == nil {
			*cache = map[int][][]field.Col{}
		}
		cols := make([]field.Col, width)
		for i := range cols {
			cols[i] = col(i)
		}
		(*cache)[width] = [][]field.Col{cols}
	}
	return (*cache)[width]
}

// identity is the Forwards of an operator that passes all fields of its one input.
func (b *binder) identity(width int) [][]field.Col {
	return sharedForwards(&b.identities, width, func(i int) field.Col { return field.Col(i) })
}

// none is the Forwards of an operator that passes no field of its one input.
func (b *binder) none(width int) [][]field.Col {
	return sharedForwards(&b.nones, width, func(int) field.Col { return field.None })
}

// difference says how some fields differ from those wanted, whatever their order, or "".
func (b *binder) difference(want, have field.Schema) string {
	if want == nil || have == nil || want.Equal(have) {
		return ""
	}
	for _, f := range want {
		if col := b.find(have, f.Name); col == field.None {
			return fmt.Sprintf("lacks %q", f.Name)
		} else if have[col].Type != f.Type {
			return fmt.Sprintf("has %q as %s, not %s", f.Name, have[col].Type, f.Type)
		}
	}
	for _, f := range have {
		if b.find(want, f.Name) == field.None {
			return fmt.Sprintf("also has %q", f.Name)
		}
	}
	return ""
}

// binding is the work on one operator. A schema is nil where an earlier error has left it unknown,
// and nothing is then said about its names.
type binding struct {
	*binder
	def    *Def
	inputs []field.Schema
	op     *Operator
}

// at finds a key's value, or else the operator's id.
func (b *binding) at(key string) document.Value { return b.def.src.Get(key).Or(b.def.src.Key()) }

// refuse reports what is wrong with the operator, as the predicate of a sentence about it.
func (b *binding) refuse(at document.Value, fix, format string, args ...any) {
	b.fail(at.Or(b.def.src.Key()), fix, "%s %q %s", b.def.Kind, b.def.ID, fmt.Sprintf(format, args...))
}

// refuseKey is refuse at a key.
func (b *binding) refuseKey(key, fix, format string, args ...any) {
	b.refuse(b.def.src.Get(key).Key(), fix, format, args...)
}

// lacks reports that something is missing, unless it may have been misspelt.
func (b *binding) lacks(fix, what string) {
	if !b.def.misread {
		b.refuse(document.Value{}, fix, "needs %s", what)
	}
}

// names is where a list of field names is looked up, and where it is written.
type names struct {
	fields field.Schema
	// whose ends the message about a missing field, as in " on its left".
	whose string
	// parent and key lead to the list.
	parent document.Value
	key    string
}

func (b *binding) ofInput(side int, key string) names {
	whose := " in its input"
	if b.def.Kind.Pairs() {
		whose = [...]string{" on its left", " on its right"}[side]
	}
	return names{b.inputs[side], whose, b.def.src, key}
}

func (b *binding) ofOutput(key string) names {
	return names{fields: b.op.Fields, parent: b.def.src, key: key}
}

// column finds the field that item i of a list names.
func (b *binding) column(in names, i int, name string) field.Col {
	col := b.find(in.fields, name)
	if col == field.None && in.fields != nil && !b.report.Full() && (name != "" || !b.def.misread) {
		b.noField(in.parent.Get(in.key).Index(i), in, name)
	}
	return col
}

func (b *binding) noField(at document.Value, in names, name string) {
	fix := diag.SuggestOrList(name, in.fields.Names())
	if first, _, several := strings.Cut(name, ","); several && in.fields.Find(first) != field.None {
		fix = "put a list in brackets: [" + name + "]"
	} else if strings.ContainsAny(name, "(+*/|") && diag.Suggest(name, in.fields.Names()) == "" {
		fix = "only a field may stand here; compute an expression in a map first"
	}
	b.refuse(at, fix, "has no field %q%s", name, in.whose)
}

// columns finds a list of fields, which may repeat.
func (b *binding) columns(in names, list []string) []field.Col {
	if len(list) == 0 {
		return nil
	}
	cols := make([]field.Col, len(list))
	for i, name := range list {
		cols[i] = b.column(in, i, name)
	}
	return cols
}

// keys finds a list of different fields.
func (b *binding) keys(in names, list []string) []field.Col {
	cols := b.columns(in, list)
	b.checkDifferent(in, cols)
	return cols
}

func (b *binding) checkDifferent(in names, cols []field.Col) {
	if i := repeated(cols, func(c field.Col) field.Col { return c }); i >= 0 && cols[i] != field.None {
		b.refuse(in.parent.Get(in.key).Index(i), "", "has %q twice in its %s", in.fields[cols[i]].Name, in.key)
	}
}

// order reads items such as "total desc".
func (b *binding) order(in names, list []string) field.Order {
	if len(list) == 0 {
		return nil
	}
	order := make(field.Order, len(list))
	for i, item := range list {
		name, direction := field.CutDirection(item)
		if b.find(in.fields, name) == field.None {
			if b.find(in.fields, item) != field.None {
				name, direction = item, field.SortKey{}
			} else {
				name = cmp.Or(strings.Trim(name, `" `), name)
			}
		}
		order[i] = direction.On(b.column(in, i, name))
	}
	if b.def.Kind != Partition { // a shared shuffle has a join's keys, which may repeat
		b.checkDifferent(in, order.Cols())
	}
	return order
}

// known reports whether all inputs have known fields.
func (b *binding) known() bool {
	return !slices.ContainsFunc(b.inputs, func(s field.Schema) bool { return s == nil })
}
