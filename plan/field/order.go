package field

import "strings"

// SortKey is one column of a sort order. Nulls sort last in both directions.
type SortKey struct {
	Col  Col
	Desc bool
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

// Spell writes the order as programs do: "total desc", "placed".
func (o Order) Spell(s Schema) []string {
	items := make([]string, len(o))
	for i, key := range o {
		items[i] = s[key.Col].Name
		if key.Desc {
			items[i] += " desc"
		} else if name, _ := CutDirection(items[i]); name != items[i] {
			items[i] += " asc" // or the name's last word would be taken for the direction
		}
	}
	return items
}

// CutDirection splits an item of a sort order, such as "total desc", into its name and direction.
func CutDirection(item string) (name string, desc bool) {
	if space := strings.LastIndexByte(item, ' '); space > 0 {
		word := item[space+1:]
		if desc = strings.EqualFold(word, "desc"); desc || strings.EqualFold(word, "asc") {
			return item[:space], desc
		}
	}
	return item, false
}
