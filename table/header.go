package table

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/csv"
)

// Header is what another engine must know to read a file as this package does.
type Header struct {
	// Names are those of all columns, as the file spells them.
	Names []string
	// Places holds each field's index in Names.
	Places []int
	// Delimiter is empty for Parquet.
	Delimiter string
	// Oddity says what sets a CSV file apart from a header and rows as in RFC 4180, or is empty.
	Oddity string
}

// ReadHeader finds fields in one of the files that Paths returned.
func ReadHeader(path string, file *plan.File, fields field.Schema) (Header, error) {
	f, err := openFile(path, file)
	if err != nil {
		return Header{}, err
	}
	var header Header
	if header.Places, err = f.Columns(fields); err != nil {
		return Header{}, err
	}
	header.Names = f.Header()
	if text, ok := f.(*csv.File); ok {
		header.Delimiter, header.Oddity = text.Delimiter(), text.Oddity()
	}
	return header, nil
}
