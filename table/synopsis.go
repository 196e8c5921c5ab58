package table

import (
	"slices"
	"sync"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/synopsis"
	"github.com/dagc/dagc/table/internal/input"
	"github.com/dagc/dagc/table/internal/parquet"
)

// The samples here are read only when an estimate asks for one of their columns. Their sizes do not grow with the
// source's, and their rows depend on nothing but the files.
const (
	// A source is read whole up to so many rows of Parquet, or so many bytes of text.
	wholeRows, wholeBytes = 200_000, 6 << 20
	// textStretches is how many short stretches of a larger text are read.
	textStretches = 96
	// A larger Parquet source gives sampleRows, spread over some windows of windowRows each. A page must be decoded
	// for any row of it, so few windows are read of a column that is alike throughout, and many of one that is sorted.
	sampleRows, windowRows  = 24 << 10, 120 << 10
	fewWindows, manyWindows = 2, 16
	// Up to so many rows, all columns share the sample of many windows, which shows how any two depend on each other.
	oneSampleRows = 5 * windowRows
)

// addSamples gives a synopsis to each field that the files store.
func (d *dataset) addSamples(fields field.Schema, stats *plan.Stats) {
	folders, err := d.partitions(fields)
	if err != nil || stats.Rows.Value == 0 {
		return
	}
	parts, err := d.parts(d.sample.files, d.sample.readers, fields, folders)
	if err != nil || len(parts) == 0 {
		return
	}
	tableOf := d.samples(d.sample, parts, fields, stats.Rows.Value)
	for c, place := range fields.In(folders.Fields) {
		if place == field.None && stats.Columns[c].Width.Known {
			stats.Columns[c].Synopsis = tableOf(c).Field(field.Col(c), fields[c].Type)
		}
	}
}

// textSamples reads all fields at once, since they must all be parsed.
func textSamples(from *sample, parts []*part, fields field.Schema, rows float64) func(c int) *synopsis.Table {
	plain := !slices.ContainsFunc(parts, func(p *part) bool {
		_, compression := plan.FormatOf(p.file.Path)
		return compression != plan.Uncompressed
	})
	s := synopsis.Sampling{Whole: plain && from.allFiles && from.bytes <= wholeBytes, Gap: 1, Rows: rows}
	stretches := wholeBytes/input.StretchSize + 1
	if !s.Whole {
		stretches, s.Rows = textStretches/len(parts), min(rows*textStretches*input.StretchSize/float64(from.bytes), rows)
	}
	if plain {
		s.Gap = 1 / float64(textStretches)
	}
	read := sync.OnceValues(func() (*column.Batch, error) {
		blocks, _, err := sampleBlocks(parts, stretches)
		all := column.NewBatch(fields)
		for _, block := range blocks {
			all.Append(block)
		}
		return all, err
	})
	s.Read = func(cols []field.Col) ([]column.Vector, error) {
		all, err := read()
		return all.Pick(cols).Columns, err
	}
	t := synopsis.NewSample(rows, s)
	return func(int) *synopsis.Table { return t }
}

// parquetSamples has two samples of a large source. Their columns are taken as independent, which they nearly are:
// those of one follow the order of the rows, and those of the other do not.
func parquetSamples(from *sample, parts []*part, fields field.Schema, rows float64) func(c int) *synopsis.Table {
	var groups []rowGroupOf
	var total int64
	for _, p := range parts {
		for group, rows := range p.reader.(*parquet.File).GroupRows() {
			if rows > 0 {
				groups, total = append(groups, rowGroupOf{p, group, total, rows}), total+rows
			}
		}
	}
	large := &largeSource{fields: fields, groups: groups, share: float64(total) / rows}
	sampleOf := func(windows int64) *synopsis.Table {
		s := synopsis.Sampling{Whole: from.allFiles && total <= wholeRows, Rows: float64(total), Large: large, Thrifty: from.thrifty}
		if !s.Whole {
			s.Rows = float64(min(sampleRows, total))
			s.Gap = max(1-float64(min(windows*windowRows, total))/rows, 0) / float64(windows)
		}
		picks := sync.OnceValue(func() []pick { return pickRows(groups, windows, int64(s.Rows)) })
		s.Read = func(cols []field.Col) ([]column.Vector, error) { return readPicks(picks(), fields, cols) }
		return synopsis.NewSample(rows, s)
	}
	thorough := sampleOf(manyWindows)
	if total <= (fewWindows+1)*windowRows || (total <= oneSampleRows && !from.thrifty) || len(groups) <= fewWindows {
		return func(int) *synopsis.Table { return thorough }
	}
	quick := sampleOf(fewWindows)
	return func(c int) *synopsis.Table {
		if from.sorted[c] {
			return thorough
		}
		return quick
	}
}

// rowGroupOf is a row group of some part, which starts at a row of all the parts.
type rowGroupOf struct {
	*part
	group       int
	start, rows int64
}

// A pick is some rows of a row group, in order, as distances from the first.
type pick struct {
	rowGroupOf
	first  int64
	picked []int32
}

// stretch picks at most so many neighbouring rows from the middle of the group.
func (g rowGroupOf) stretch(rows int64) pick {
	rows = min(rows, g.rows)
	return pick{g, (g.rows - rows) / 2, column.Counting(int(rows))}
}

// pickRows cuts the rows into equal strata, takes a window of each, and spreads so many rows evenly over those.
func pickRows(groups []rowGroupOf, windows, count int64) (picks []pick) {
	last := groups[len(groups)-1]
	total := last.start + last.rows
	chance := func(seed, below int64) int64 { return int64(column.Mix(uint64(seed)+1) % uint64(max(below, 1))) }
	if count == total {
		for _, g := range groups {
			picks = append(picks, g.stretch(g.rows))
		}
		return picks
	}
	for window := range windows {
		from, to := total*window/windows, total*(window+1)/windows
		if to-from > windowRows {
			// The window stays within one row group if it can, so that it costs one page.
			middle := (from + to) / 2
			g := groups[slices.IndexFunc(groups, func(g rowGroupOf) bool { return g.start+g.rows > middle })]
			if low, high := max(from, g.start), min(to, g.start+g.rows); high-low >= windowRows/2 {
				from, to = low, high
			}
			from += chance(window, to-from-windowRows)
			to = min(to, from+windowRows)
		}
		rows := min(count/windows, to-from)
		for i := range rows {
			row := from + i
			if rows < to-from {
				row = from + (to-from)*i/rows
				row += chance(row, (to-from)/rows)
			}
			for row >= groups[0].start+groups[0].rows && len(groups) > 1 {
				groups = groups[1:]
			}
			if len(picks) == 0 || picks[len(picks)-1].rowGroupOf != groups[0] {
				picks = append(picks, pick{groups[0], row - groups[0].start, make([]int32, 0, min(rows, groups[0].rows))})
			}
			p := &picks[len(picks)-1]
			p.picked = append(p.picked, int32(row-p.start-p.first))
		}
	}
	return picks
}

func readPicks(picks []pick, fields field.Schema, cols []field.Col) ([]column.Vector, error) {
	pieces := make([]column.Vector, len(cols)*len(picks))
	err := inParallel(len(pieces), func(i int) (err error) {
		c, p := cols[i/len(picks)], picks[i%len(picks)]
		if p.places[c] == field.None {
			pieces[i] = column.Repeat(p.constants.Columns[c].Value(0), len(p.picked))
			return nil
		}
		pieces[i], err = p.reader.(*parquet.File).Pick(fields[c], p.group, p.first, p.picked)
		return err
	})
	if err != nil || len(picks) <= 1 {
		return pieces, err
	}
	vectors, rows := make([]column.Vector, len(cols)), 0
	for _, p := range picks {
		rows += len(p.picked)
	}
	for i := range pieces {
		v := &vectors[i/len(picks)]
		if i%len(picks) == 0 {
			*v = column.Make(pieces[i].Type, rows)
			v.Ints, v.Doubles, v.Texts, v.Wides = v.Ints[:0], v.Doubles[:0], v.Texts[:0], v.Wides[:0]
		}
		v.Append(&pieces[i])
	}
	return vectors, nil
}
