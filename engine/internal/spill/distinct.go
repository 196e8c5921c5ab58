package spill

import (
	"iter"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Distinct finds the first of each set of equal rows. Once its table may not grow, it puts off the rows that are not
// in the table, and sorts them in the end.
type Distinct struct {
	holder    *Holder
	batchRows int
	table     keyed.Table
	held      *Reservation
	putOff    *Sorter
}

// Verdict is on some rows: which of them are the first of their kind, and one that is not, or -1.
type Verdict struct {
	Rows   *column.Batch
	Firsts []int32
	Repeat int
}

// NewDistinct returns one that has seen no rows.
func (h *Holder) NewDistinct(batchRows int) *Distinct {
	return &Distinct{holder: h, batchRows: batchRows, held: h.NewReservation()}
}

// Add judges those of some rows that it can at once.
func (d *Distinct) Add(rows *column.Batch) Verdict {
	if d.putOff == nil && d.held.Resize(keyed.Growth*d.table.Memory()) {
		_, added := d.table.Insert(rows)
		return verdictOf(rows, added)
	}
	if d.putOff == nil {
		all := make(field.Order, len(rows.Columns))
		for c := range all {
			all[c].Col = field.Col(c)
		}
		d.putOff = d.holder.NewSorter(all, d.batchRows)
		d.held.Take(d.table.Memory())
	}
	verdict, unknown := Verdict{Rows: rows, Repeat: -1}, []int32(nil)
	for row, id := range d.table.Find(rows) {
		if id < 0 {
			unknown = append(unknown, int32(row))
		} else {
			verdict.Repeat = row
		}
	}
	d.putOff.Add(batches.Own(rows.Gather(unknown)))
	return verdict
}

// Finish judges the rows that were put off, and frees all.
func (d *Distinct) Finish() iter.Seq[Verdict] {
	return func(yield func(Verdict) bool) {
		d.table = keyed.Table{}
		d.held.Release()
		if d.putOff == nil {
			return
		}
		var before *column.Batch
		for rows := range d.putOff.Sorted() {
			if !yield(verdictOf(rows, batches.RunStarts(rows, before))) {
				return
			}
			before = rows
		}
	}
}

func verdictOf(rows *column.Batch, firsts []int32) Verdict {
	for row := 0; len(firsts) < rows.Rows; row++ {
		if row == len(firsts) || int(firsts[row]) != row {
			return Verdict{rows, firsts, row}
		}
	}
	return Verdict{rows, firsts, -1}
}
