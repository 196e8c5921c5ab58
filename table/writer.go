package table

import (
	"io"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Writer writes one file, with its columns in the order of its fields. One goroutine may use it at a time.
type Writer interface {
	// Write adds a batch's rows.
	Write(batch *column.Batch) error
	// Close ends the file, and leaves open what it was written to.
	Close() error
}

// NewWriter starts a file.
func NewWriter(out io.Writer, format plan.Format, fields field.Schema) Writer {
	encoder := NewEncoder(&plan.File{Format: format}, fields)
	return &writer{fields: fields, encoder: encoder, file: encoder.NewFile(out)}
}

type writer struct {
	fields  field.Schema
	encoder *Encoder
	file    BlockWriter
	// held has the rows of the next block.
	held   []*column.Batch
	rows   int
	memory int64
	block  []byte
}

func (w *writer) Write(batch *column.Batch) error {
	kept := column.NewBatch(w.fields)
	kept.Append(batch) // the caller may use the batch again
	w.held = append(w.held, kept)
	w.rows += batch.Rows
	w.memory += batch.Memory()
	if !w.encoder.Full(w.rows, w.memory) {
		return nil
	}
	return w.flush()
}

func (w *writer) flush() (err error) {
	if w.rows == 0 {
		return nil
	}
	if w.block, err = w.encoder.Encode(w.block[:0], w.held); err != nil {
		return err
	}
	w.held, w.rows, w.memory = nil, 0, 0
	return w.file.Append(w.block)
}

func (w *writer) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.file.Close()
}
