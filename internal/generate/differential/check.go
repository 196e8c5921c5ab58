package differential

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table"
)

// Files maps the names of files to their text. The program is program.yaml.
type Files map[string]string

// Write puts the files into a folder.
func (f Files) Write(dir string) error {
	for name, text := range f {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Load writes the files into a folder, and loads the program.
func (f Files) Load(dir string, options ...plan.Option) (*plan.Program, error) {
	if err := f.Write(dir); err != nil {
		return nil, err
	}
	return plan.Load(filepath.Join(dir, "program.yaml"), options...)
}

// Row holds a value for each field.
type Row = []field.Value

// ReadRows reads all rows of a file.
func ReadRows(dir string, file *plan.File, fields field.Schema) (rows []Row, err error) {
	source, err := table.Open(dir, file, fields)
	if err != nil {
		return nil, err
	}
	for _, split := range source.Splits {
		for batch, err := range split.Batches() {
			if err != nil {
				return nil, err
			}
			for i := range batch.Rows {
				rows = append(rows, batch.Row(i))
			}
		}
	}
	return rows, nil
}

// Results holds the rows of each sink, by its id.
type Results map[string][]Row

// Check compares the files that a run of the program has written with the results.
func (want Results) Check(program *plan.Program) error {
	for _, n := range program.Nodes {
		if n.Kind != plan.Sink {
			continue
		}
		got, err := ReadRows(program.Dir, n.File, n.Fields)
		if err != nil {
			return err
		}
		err = same(slices.Sorted(slices.Values(lines(got, Spell))), slices.Sorted(slices.Values(lines(want[n.ID], Spell))))
		if program.Nodes[n.Inputs[0]].Kind == plan.Sort {
			err = cmp.Or(err, same(lines(got, spellKey), lines(want[n.ID], spellKey)))
		}
		if err != nil {
			return fmt.Errorf("sink %s:\n%w", n.ID, err)
		}
	}
	return nil
}

func same(got, want []string) error {
	if slices.Equal(got, want) {
		return nil
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	return fmt.Errorf("got %d rows and want %d; from row %d on:\n got %.400s\nwant %.400s",
		len(got), len(want), at+1, strings.Join(got[at:], " | "), strings.Join(want[at:], " | "))
}

func lines(rows []Row, spell func(Row) string) (lines []string) {
	for _, r := range rows {
		lines = append(lines, spell(r))
	}
	return lines
}

// Spell writes a row so that rows which differ in any way read differently.
func Spell(r Row) string {
	cells := make([]string, len(r))
	for i, v := range r {
		cells[i] = "NULL"
		if v.Valid {
			cells[i] = column.Format(v)
		}
	}
	return strings.Join(cells, ",")
}

// spellKey writes a row so that equal keys read alike, as 0.0 and -0.0 then do.
func spellKey(r Row) string {
	r = slices.Clone(r)
	for i := range r {
		if r[i].Double == 0 {
			r[i].Double = 0
		}
	}
	return Spell(r)
}
