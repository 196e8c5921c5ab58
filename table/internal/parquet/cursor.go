package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan/column"
)

// cursor walks through the pages of one column of a row group.
type cursor struct {
	leaf
	pages pq.Pages
	page  pq.Page
	// The page has left rows that are unread, the first of which is row in the file.
	left int
	row  int64

	// Most pages are gathered from a vector: their dictionary, or their own numbers. Picks has an index for each row.
	from       *column.Vector
	picks      []int32
	dictionary *column.Vector
	// The others are decoded value by value.
	values  pq.ValueReader
	scratch []pq.Value
}

func (c *cursor) read(rows int) (v column.Vector, err error) {
	for v.Type = c.Type; v.Len() < rows; {
		for c.left == 0 {
			if err := c.nextPage(); err != nil {
				return v, err
			}
		}
		n := min(rows-v.Len(), c.left)
		var piece column.Vector
		if c.from != nil {
			piece = c.from.Gather(c.picks[len(c.picks)-c.left:][:n])
		} else if piece, err = c.decodeNext(c.values, n); err != nil {
			c.row += int64(piece.Len())
			return v, err
		}
		if c.left, c.row = c.left-n, c.row+int64(n); n == rows {
			return piece, nil
		}
		v.Append(&piece)
	}
	return v, nil
}

func (c *cursor) nextPage() (err error) {
	pq.Release(c.page)
	if c.page, err = c.pages.ReadPage(); err != nil {
		return fmt.Errorf("the file is damaged: %w", err)
	}
	c.left, c.from = int(c.page.NumValues()), nil
	data := c.page.Data()
	switch dictionary := c.page.Dictionary(); {
	case dictionary != nil && c.decodeDictionary(dictionary):
		c.gather(c.dictionary, data.Int32())
	case dictionary == nil && c.verbatim && c.page.Type().Kind() == pq.Double:
		c.gather(&column.Vector{Type: c.Type, Doubles: data.Double()}, nil)
	case dictionary == nil && c.verbatim:
		c.gather(&column.Vector{Type: c.Type, Ints: data.Int64()}, nil)
	default:
		c.values = c.page.Values()
	}
	return nil
}

// decodeDictionary reports whether all entries fit. Where one does not, the row that has it is yet to be found.
func (c *cursor) decodeDictionary(dictionary pq.Dictionary) bool {
	if c.dictionary == nil && c.decode != nil {
		if entries, err := c.decodeNext(dictionary.Page().Values(), dictionary.Len()); err == nil {
			c.dictionary = &entries
		}
	}
	return c.dictionary != nil
}

// gather makes the page's rows picks from a vector: for those that are not null the indexes, or without any 0, 1, 2 and so on.
func (c *cursor) gather(from *column.Vector, indexes []int32) {
	c.from, c.picks = from, slices.Grow(c.picks[:0], c.left)[:c.left]
	present, next := c.page.DefinitionLevels(), int32(0)
	for row := range c.picks {
		switch {
		case len(present) > 0 && present[row] == 0:
			c.picks[row] = -1
			continue
		case indexes != nil:
			c.picks[row] = indexes[next]
		default:
			c.picks[row] = next
		}
		next++
	}
}

// decodeNext decodes n values. Where one does not fit, it returns those before it.
func (c *cursor) decodeNext(values pq.ValueReader, n int) (column.Vector, error) {
	c.scratch = slices.Grow(c.scratch[:0], n)[:n]
	for at := 0; at < n; {
		read, err := values.ReadValues(c.scratch[at:])
		if at += read; err != nil && (at < n || !errors.Is(err, io.EOF)) {
			return column.Vector{}, fmt.Errorf("the file is damaged: %w", err)
		}
	}
	v, faulty := c.vector(c.scratch)
	if faulty >= 0 {
		return v.Slice(0, faulty), fmt.Errorf("%.60q is not a valid %s", c.spell(c.scratch[faulty]), c.Type)
	}
	return v, nil
}

func (l *leaf) spell(value pq.Value) string {
	switch {
	case !l.unsigned:
		return value.String()
	case value.Kind() == pq.Int32:
		return fmt.Sprint(value.Uint32())
	default:
		return fmt.Sprint(value.Uint64())
	}
}

func (c *cursor) close() {
	pq.Release(c.page)
	c.pages.Close()
}

// vector decodes values, and returns the index of the first that does not fit, or -1.
func (l *leaf) vector(values []pq.Value) (v column.Vector, faulty int) {
	v = column.Make(l.Type, len(values))
	for i := range values {
		if values[i].IsNull() {
			v.SetNull(i)
		} else if !l.decode(&v, i, &values[i]) {
			return v, i
		}
	}
	column.Own(v.Texts) // they point into a page that will be reused
	return v, -1
}
