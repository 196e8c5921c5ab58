package field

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
		}
	}
	return items
}
