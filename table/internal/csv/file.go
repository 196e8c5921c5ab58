// Package csv reads CSV as people save it, in parallel splits, and writes it.
package csv

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/dagc/dagc/plan"
)

const byteOrderMark = "\ufeff"

// File is a CSV file whose header has been read. It holds nothing open.
type File struct {
	syntax
	notation
	path    string
	dialect plan.Dialect
	// header is spelled without the space around each name.
	header, spelled []string
	// The rows lie from start to end. The header starts at top, or after blank lines there.
	top, start, end int64
	// blankEnds reports that the first or the last line is blank.
	blankEnds bool
}

// Open reads a file's header.
func Open(path string, dialect plan.Dialect) (*File, error) {
	notation, err := newNotation(dialect)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := &File{path: path, dialect: dialect, notation: notation}
	if err := f.readEnds(); err != nil {
		return nil, err
	}
	if err := f.readHeader(); errors.Is(err, io.EOF) && dialect.SkipRows > 0 {
		return nil, fmt.Errorf("%s has no header row after `skip_rows: %d`", path, dialect.SkipRows)
	} else if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s is empty; a CSV file needs a header row", path)
	} else if err != nil {
		return nil, err
	}
	return f, nil
}

// readEnds learns from the first and last bytes where the text lies, and how its lines and cells end.
func (f *File) readEnds() error {
	in, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer in.Close()
	size, err := in.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	head, tail := make([]byte, min(size, 16<<10)), make([]byte, min(size, 1<<10))
	_, headErr := in.ReadAt(head, 0)
	_, tailErr := in.ReadAt(tail, size-int64(len(tail)))
	if err := cmp.Or(headErr, tailErr); err != nil {
		return err
	}
	if kind := foreignKind(head); kind != "" {
		return fmt.Errorf("%s is %s", f.path, kind)
	}
	f.end = size - int64(len(tail)-len(bytes.TrimRight(tail, "\r\n\x1a")))
	ending := string(tail[len(tail)-int(size-f.end):])
	f.blankEnds = len(ending) > 1 && ending != "\r\n"
	f.newline = newlineOf(head)
	text := bytes.TrimPrefix(head, []byte(byteOrderMark))
	f.top = int64(len(head) - len(text))
	f.blankEnds = f.blankEnds || (len(text) > 0 && (text[0] == '\r' || text[0] == '\n'))
	usual := ','
	if strings.EqualFold(filepath.Ext(f.path), ".tsv") {
		usual = '\t'
	}
	// Excel's way to state the delimiter is a first line such as sep=;
	line, _, _ := bytes.Cut(text, []byte{f.newline})
	if stated, ok := bytes.CutPrefix(bytes.TrimRight(line, "\r"), []byte("sep=")); ok && len(stated) == 1 {
		usual, f.dialect.SkipRows = rune(stated[0]), max(f.dialect.SkipRows, 1)
	}
	f.delimiter = utf8.AppendRune(nil, cmp.Or(f.dialect.Delimiter, usual))
	return nil
}

// newlineOf returns CR where the first line ends with that alone, as on old Macs.
func newlineOf(head []byte) byte {
	if end := bytes.IndexAny(head, "\r\n"); end >= 0 {
		if rest := bytes.TrimLeft(head[end:], "\r"); len(rest) > 0 && rest[0] != '\n' {
			return '\r'
		}
	}
	return '\n'
}

// foreignKind names what a file is, where its first bytes show that it is not UTF-8 text.
func foreignKind(head []byte) string {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case starts("\xff\xfe"), starts("\xfe\xff"), bytes.IndexByte(head[:min(len(head), 2)], 0) >= 0:
		return "UTF-16 text; save it as UTF-8"
	case starts("\x1f\x8b"), starts("\x28\xb5\x2f\xfd"):
		return "compressed; unpack it first"
	case starts("PK\x03\x04"):
		return "a workbook or an archive; save it as CSV"
	case starts("PAR1\x15"):
		return "Parquet; add `format: parquet` to the source"
	default:
		return ""
	}
}

func (f *File) readHeader() error {
	w, err := f.window(f.top, f.end)
	if err != nil {
		return err
	}
	defer w.close()
	for range f.dialect.SkipRows {
		if _, err := w.line(); err != nil {
			return err
		}
	}
	f.top = w.at()
	header, err := w.texts()
	if errors.Is(err, errAfterQuote) {
		return cmp.Or(f.lackingKey(nil), err)
	} else if err != nil {
		return err
	}
	f.start, f.spelled = w.at(), header
	first, _ := w.texts() // its faults show when the rows are read
	f.padded = spaced(header) && spaced(first)
	for _, name := range header {
		f.header = append(f.header, strings.TrimSpace(name))
	}
	return nil
}

// spaced reports whether a space follows each delimiter of a row, and none starts it.
func spaced(cells []string) bool {
	for i, text := range cells {
		if strings.HasPrefix(text, " ") != (i > 0) && text != "" {
			return false
		}
	}
	return len(cells) > 1
}

// blank reports whether a line holds only space. A tab between empty cells is not space.
func (s *syntax) blank(line []byte) bool {
	return len(bytes.TrimSpace(line)) == 0 && !bytes.Contains(line, s.delimiter)
}

// errorAt places an error at the line that holds an offset. Splits don't know their lines, so it counts them.
func (f *File) errorAt(offset int64, format string, args ...any) error {
	line := 1
	if in, err := os.Open(f.path); err == nil {
		defer in.Close()
		block := make([]byte, min(offset, blockSize))
		for before := io.LimitReader(in, offset); err == nil; {
			var n int
			n, err = before.Read(block)
			line += bytes.Count(block[:n], []byte{f.newline})
		}
	}
	return fmt.Errorf("%s:%d: %w", f.path, line, fmt.Errorf(format, args...))
}
