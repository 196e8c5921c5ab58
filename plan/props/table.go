package props

import (
	"slices"

	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan/field"
)

// Keys stands for a list of classes in a Table, so that lists compare as numbers. Zero is the empty list.
// A positive number is one class, plus one, and a negative one counts the table's longer lists.
type Keys int32

func (k Keys) single() bool { return k > 0 }

// Table interns key lists and the names of functions. The zero Table is ready to use.
type Table struct {
	lists   [][]field.Col
	byHash  map[uint64]Keys
	columns slab.Slab[field.Col]
	// counting holds 0, 1, 2, …, from which lists of one class are cut.
	counting []field.Col
	scratch  []field.Col

	names  []string
	byName map[string]int32
}

// Reset forgets all lists and names, and keeps the memory.
func (t *Table) Reset() {
	clear(t.byHash)
	clear(t.byName)
	t.lists, t.names = t.lists[:0], t.names[:0]
	t.columns.Reset()
}

// intern returns the Keys of a list of classes.
func (t *Table) intern(classes []field.Col) Keys {
	if len(classes) < 2 {
		if len(classes) == 0 {
			return 0
		}
		return Keys(classes[0] + 1)
	}
	hash := uint64(len(classes))
	for _, class := range classes {
		hash = (hash + uint64(class)) * 0x9e3779b97f4a7c15
	}
	for ; t.byHash[hash] != 0; hash++ {
		if keys := t.byHash[hash]; slices.Equal(t.Cols(keys), classes) {
			return keys
		}
	}
	if t.byHash == nil {
		t.byHash = map[uint64]Keys{}
	}
	list := t.columns.Take(len(classes))
	copy(list, classes)
	t.lists = append(t.lists, list)
	t.byHash[hash] = Keys(-len(t.lists))
	return Keys(-len(t.lists))
}

// Cols returns the classes of a list. They must not be changed.
func (t *Table) Cols(keys Keys) []field.Col {
	if keys < 0 {
		return t.lists[-keys-1]
	}
	for len(t.counting) < int(keys) {
		t.counting = append(t.counting, field.Col(len(t.counting)))
	}
	return t.counting[max(keys-1, 0):keys]
}

// length is the number of classes in a list.
func (t *Table) length(keys Keys) int {
	if keys < 0 {
		return len(t.lists[-keys-1])
	}
	return min(int(keys), 1)
}

// Classes returns the list of some columns' classes.
func (t *Table) Classes(facts *Facts, cols []field.Col) Keys {
	if len(cols) == 1 {
		return Keys(facts.Class(cols[0]) + 1)
	}
	t.scratch = t.scratch[:0]
	for _, col := range cols {
		t.scratch = append(t.scratch, facts.Class(col))
	}
	return t.intern(t.scratch)
}

// Map moves each class of a list, and leaves out those that become None. whole reports that none did.
func (t *Table) Map(keys Keys, move func(field.Col) field.Col) (moved Keys, whole bool) {
	if keys.single() {
		moved = Keys(move(field.Col(keys-1)) + 1)
		return moved, moved != 0
	}
	classes := t.Cols(keys)
	t.scratch = t.scratch[:0]
	for _, class := range classes {
		if to := move(class); to != field.None {
			t.scratch = append(t.scratch, to)
		}
	}
	if slices.Equal(t.scratch, classes) {
		return keys, true
	}
	return t.intern(t.scratch), len(t.scratch) == len(classes)
}

// Func returns the number of a name.
func (t *Table) Func(name string) int32 {
	id, ok := t.byName[name]
	if !ok {
		if t.byName == nil {
			t.byName = map[string]int32{}
		}
		id = int32(len(t.names))
		t.byName[name], t.names = id, append(t.names, name)
	}
	return id
}

// Name returns the name that has a number.
func (t *Table) Name(id int32) string { return t.names[id] }
