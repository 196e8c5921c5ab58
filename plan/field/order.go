package field

import "strings"

// SortKey is one column of a sort order. Nulls sort last in both directions, unless NullsFirst is set.
type SortKey struct {
	Col        Col
	Desc       bool
	NullsFirst bool
}

// On returns the key that sorts another column as k does.
func (k SortKey) On(col Col) SortKey {
	k.Col = col
	return k
}

// Order is a sort order, the most significant key first.
type Order []SortKey

// Ascending orders by each of the columns in turn.
func Ascending(cols []Col) Order {
	order := make(Order, len(cols))
	for i, c := range cols {
		order[i].Col = c
	}
	return order
}

// Cols returns the order's columns, without their directions.
func (o Order) Cols() []Col {
	cols := make([]Col, len(o))
	for i, key := range o {
		cols[i] = key.Col
	}
	return cols
}

// Spell writes the order as programs do: "total desc nulls first", "placed".
func (o Order) Spell(s Schema) []string {
	items := make([]string, len(o))
	for i, key := range o {
		items[i] = s[key.Col].Name
		if key.Desc {
			items[i] += " desc"
		} else if name, _ := CutDirection(items[i]); name != items[i] {
			items[i] += " asc" // or the name's last word would be taken for the direction
		}
		if key.NullsFirst {
			items[i] += " nulls first"
		}
	}
	return items
}

// CutDirection splits an item of a sort order, such as "total desc nulls first", into its name and the way
// to sort it, which is a key whose column is yet to be set.
func CutDirection(item string) (name string, direction SortKey) {
	name, direction.NullsFirst = cutEither(item, " nulls first", " nulls last")
	name, direction.Desc = cutEither(name, " desc", " asc")
	return name, direction
}

// cutEither removes one of two suffixes, in any letter case, and reports whether it was the first.
func cutEither(text, first, second string) (rest string, isFirst bool) {
	for _, suffix := range [...]string{first, second} {
		if at := len(text) - len(suffix); at > 0 && strings.EqualFold(text[at:], suffix) {
			return text[:at], suffix == first
		}
	}
	return text, false
}
