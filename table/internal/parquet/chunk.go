package parquet

import (
	"bufio"
	"cmp"
	"io"
	"slices"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dagc/dagc/plan/column"
)

// chunkReader finds the pages of one column of a row group. The library can pass over a page only by decoding it,
// unless the file has an index of pages, and most have none. So this reads the pages' headers to learn where they lie.
type chunkReader struct {
	*pq.FileColumnChunk
	metadata *format.ColumnMetaData
	in       io.ReaderAt
	// locations are those of the data pages, once located is true. They are nil where the headers are damaged.
	locations []location
	located   bool
}

// location is where a data page starts, in the file and in the rows of its row group.
type location struct{ offset, firstRow int64 }

func (f *File) chunkReader(group int, l *leaf, in io.ReaderAt) chunkReader {
	return chunkReader{FileColumnChunk: f.chunk(group, l), metadata: f.metadata(group, l), in: in}
}

func (f *File) metadata(group int, l *leaf) *format.ColumnMetaData {
	return &f.footer.Metadata().RowGroups[group].Columns[l.stored.Index()].MetaData
}

// start is the offset of the chunk's first page, which is its dictionary if it has one.
func (c *chunkReader) start() int64 {
	return cmp.Or(c.metadata.DictionaryPageOffset, c.metadata.DataPageOffset)
}

// header reads the header of the page at an offset, and returns where the next page starts.
func (c *chunkReader) header(offset int64) (header format.PageHeader, next int64, err error) {
	section := io.NewSectionReader(c.in, offset, c.start()+c.metadata.TotalCompressedSize-offset)
	buffered := bufio.NewReaderSize(section, 256)
	err = thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header)
	read, _ := section.Seek(0, io.SeekCurrent)
	return header, offset + read - int64(buffered.Buffered()) + int64(max(header.CompressedPageSize, 0)), err
}

// pageLocations returns where the data pages are, or nil if it cannot tell.
func (c *chunkReader) pageLocations() []location {
	if c.located {
		return c.locations
	}
	c.located = true
	var locations []location
	for at := (location{offset: c.start()}); at.firstRow < c.metadata.NumValues; {
		header, next, err := c.header(at.offset)
		rows := int64(header.DataPageHeader.V.NumValues) + int64(header.DataPageHeaderV2.V.NumValues)
		if err != nil || rows < 0 {
			return nil
		}
		if header.Type == format.DataPage || header.Type == format.DataPageV2 {
			locations = append(locations, at)
		}
		at = location{next, at.firstRow + rows}
	}
	c.locations = locations
	return locations
}

// jump finds the page that holds a row, where the next page to be read starts at another. It is worthwhile if the
// pages between them outweigh the dictionary, which a jump reads again.
func (c *chunkReader) jump(next, row int64) (_ location, worthwhile bool) {
	if row-next < column.BatchRows || c.pageLocations() == nil {
		return location{}, false
	}
	pageOf := func(row int64) location {
		after, _ := slices.BinarySearchFunc(c.locations, row+1, func(l location, row int64) int { return cmp.Compare(l.firstRow, row) })
		return c.locations[after-1]
	}
	target, dictionary := pageOf(row), c.locations[0].offset-c.start()
	if next == 0 {
		dictionary = 0
	}
	return target, target.offset-pageOf(next).offset > dictionary
}

func (c *chunkReader) pages() *pq.FilePages { return c.PagesFrom(c.in) }

// pagesFrom returns the pages from one on, by showing the library a chunk that lacks the data pages before it.
func (c *chunkReader) pagesFrom(page location) *pq.FilePages {
	first := c.locations[0].offset
	return c.PagesFrom(&withoutGap{in: c.in, at: first, length: page.offset - first})
}

// withoutGap is a file with a stretch left out.
type withoutGap struct {
	in         io.ReaderAt
	at, length int64
}

func (r *withoutGap) ReadAt(into []byte, offset int64) (n int, err error) {
	if before := min(r.at-offset, int64(len(into))); before > 0 {
		if n, err = r.in.ReadAt(into[:before], offset); err != nil || n == len(into) {
			return n, err
		}
	}
	more, err := r.in.ReadAt(into[n:], offset+int64(n)+r.length)
	return n + more, err
}
