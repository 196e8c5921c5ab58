package table

import (
	"io"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/csv"
	"github.com/dagc/dagc/table/internal/parquet"
)

// Writer writes one file, with its columns in the order of its fields. One goroutine may use it at a time.
type Writer interface {
	Write(batch *column.Batch) error
	// Append adds all that a closed part writer wrote, without encoding it again.
	Append(part *io.SectionReader) error
	// Close ends the file, and leaves open what it was written to.
	Close() error
}

// NewWriter starts a file.
func NewWriter(out io.Writer, format plan.Format, fields field.Schema) Writer {
	if format == plan.Parquet {
		return parquet.NewWriter(out, fields)
	}
	return csv.NewWriter(out, fields)
}

// NewPartWriter starts a part of a file, for Writer.Append. Several tasks can so encode one file's rows at once.
func NewPartWriter(out io.Writer, format plan.Format, fields field.Schema) Writer {
	if format == plan.CSV {
		fields = nil // no header
	}
	return NewWriter(out, format, fields)
}
