package plan

import (
	"fmt"

	"github.com/dagc/dagc/plan/field"
)

// fieldIndex finds fields by name, in constant time even where a schema is wide.
type fieldIndex struct {
	indexes map[schemaID]map[string]field.Col
}

type schemaID struct {
	first *field.Field
	width int
}

// narrow is the width up to which searching a schema beats hashing.
const narrow = 24

func (x *fieldIndex) find(fields field.Schema, name string) field.Col {
	if len(fields) <= narrow {
		return fields.Find(name)
	}
	id := schemaID{&fields[0], len(fields)}
	if x.indexes[id] == nil {
		if x.indexes == nil {
			x.indexes = map[schemaID]map[string]field.Col{}
		}
		x.indexes[id] = fields.Index()
	}
	if col, found := x.indexes[id][name]; found {
		return col
	}
	return field.None
}

// difference says how some fields differ from those wanted, whatever their order, or "".
func (x *fieldIndex) difference(want, have field.Schema) string {
	if want == nil || have == nil || want.Equal(have) {
		return ""
	}
	for _, f := range want {
		switch col := x.find(have, f.Name); {
		case col == field.None:
			return fmt.Sprintf("lacks %q", f.Name)
		case have[col].Type != f.Type:
			return fmt.Sprintf("has %q as %s, not %s", f.Name, have[col].Type, f.Type)
		}
	}
	for _, f := range have {
		if x.find(want, f.Name) == field.None {
			return fmt.Sprintf("also has %q", f.Name)
		}
	}
	return ""
}
