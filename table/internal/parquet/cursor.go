package parquet

import (
	"errors"
	"fmt"
	"slices"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/table/internal/input"
)

// cursor moves forward through the pages of one column of a row group. It reads a page only when a row of it is
// asked for. Rows count from the start of the row group.
type cursor struct {
	*leaf
	chunk chunkReader
	pages *pq.FilePages
	page  pq.Page
	// The page holds the rows from first up to end.
	first, end int64
	// picks has each row's index in from, or -1 for a null. It is nil where the indexes are 0, 1, 2 and so on.
	from  *values
	picks []int32

	// own holds the values of a page that does not use the dictionary.
	own        values
	dictionary *values
	// badDictionary reports that an entry does not fit. Pages are then decoded one by one, to find its row.
	badDictionary bool

	*buffers
}

// buffers are reused from page to page, and from row group to row group.
type buffers struct {
	widened          []int64
	spread, gathered []int32
}

// rowError is a fault in a row.
type rowError struct {
	row    int64
	column string
	err    error
}

func (e *rowError) Error() string { return fmt.Sprintf("column %q: %v", e.column, e.err) }

// seek makes the page the one that holds a row.
func (c *cursor) seek(row int64) error {
	for row >= c.end {
		if location, worthwhile := c.chunk.jump(c.end, row); worthwhile {
			c.close()
			c.pages, c.end = c.chunk.pagesFrom(location), location.firstRow
		} else if c.pages == nil {
			c.pages = c.chunk.pages()
		}
		var err error
		pq.Release(c.page)
		if c.page, err = c.pages.ReadPage(); errors.Is(err, input.ErrChanged) {
			return err
		} else if err != nil {
			return &rowError{c.end, c.Name, fmt.Errorf("the file is damaged: %w", err)}
		}
		c.first, c.end = c.end, c.end+c.page.NumValues()
		if row < c.end {
			return c.decodePage()
		}
	}
	return nil
}

func (c *cursor) decodePage() (err error) {
	c.from, c.picks = &c.own, nil
	var inBulk bool
	switch dictionary := c.page.Dictionary(); {
	case c.page.NumNulls() == c.page.NumValues():
		c.own, inBulk = values{vector: column.Vector{Type: c.Type}}, true
	case dictionary == nil:
		c.own, inBulk = c.bulk(c.page, &c.widened)
	case c.decodeDictionary(dictionary):
		data := c.page.Data()
		c.from, c.picks, inBulk = c.dictionary, data.Int32(), true
	}
	if inBulk {
		c.spreadOverNulls()
		return nil
	}
	c.own = values{}
	c.own.vector, err = c.oneByOne(c.page)
	return c.locate(err, func(index int) int64 { return c.first + int64(index) })
}

// decodeDictionary reports whether all entries fit.
func (c *cursor) decodeDictionary(dictionary pq.Dictionary) bool {
	if c.dictionary == nil && !c.badDictionary {
		var entries column.Vector
		var err error
		if all, ok := c.bulk(dictionary.Page(), &c.widened); ok {
			entries, err = all.slice(0, dictionary.Len())
		} else {
			entries, err = c.oneByOne(dictionary.Page())
		}
		c.dictionary, c.badDictionary = &values{vector: entries}, err != nil
	}
	return !c.badDictionary
}

// spreadOverNulls gives picks an entry for each row. A page stores no value or index for a null.
func (c *cursor) spreadOverNulls() {
	if c.page.NumNulls() == 0 {
		return
	}
	present, indexes := c.page.DefinitionLevels(), c.picks
	c.spread = slices.Grow(c.spread[:0], len(present))[:len(present)]
	c.picks = c.spread
	next := int32(0)
	for row, level := range present {
		switch {
		case level == 0:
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

// read returns some rows, given in order as distances from a start.
func (c *cursor) read(start int64, rows []int32) (v column.Vector, err error) {
	for v.Type = c.Type; len(rows) > 0; {
		if err := c.seek(start + int64(rows[0])); err != nil {
			return v, err
		}
		n := len(rows)
		if start+int64(rows[n-1]) >= c.end {
			n, _ = slices.BinarySearch(rows, int32(c.end-start))
		}
		piece, err := c.readInPage(int(start-c.first), rows[:n])
		if err != nil {
			return v, c.locate(err, func(index int) int64 { return start + int64(rows[index]) })
		}
		if n == len(rows) && v.Len() == 0 {
			return piece, nil
		}
		v.Append(&piece)
		rows = rows[n:]
	}
	return v, nil
}

// readInPage returns the page's rows at the given distances from shift.
func (c *cursor) readInPage(shift int, rows []int32) (column.Vector, error) {
	if from, to := shift+int(rows[0]), shift+int(rows[len(rows)-1])+1; to-from == len(rows) && c.picks == nil {
		return c.from.slice(from, to)
	} else if to-from == len(rows) {
		return c.from.gather(c.picks[from:to])
	}
	c.gathered = slices.Grow(c.gathered[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		c.gathered[i] = int32(shift) + row
	}
	if c.picks != nil {
		for i, row := range c.gathered {
			c.gathered[i] = c.picks[row]
		}
	}
	return c.from.gather(c.gathered)
}

// locate gives an error the row that it is about.
func (c *cursor) locate(err error, rowOf func(index int) int64) error {
	if err == nil {
		return nil
	}
	row := c.first
	if m, ok := errors.AsType[*misfit](err); ok {
		row = rowOf(m.index)
	}
	return &rowError{row, c.Name, err}
}

func (c *cursor) close() {
	if c.pages != nil {
		pq.Release(c.page)
		c.pages.Close()
		c.page, c.pages = nil, nil
	}
}
