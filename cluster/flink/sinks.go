package flink

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/dagc/dagc/cluster"
	"github.com/dagc/dagc/cluster/internal/sqlgen"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/table"
)

// sink adds a sink's table, and the statement that fills it.
func (s *script) sink(v *sqlgen.View, e *sqlgen.Expressions) {
	file, target, in := v.Node.File, v.Job.Targets[v.Node], v.Inputs[0]
	_, compression := plan.FormatOf(file.Path)
	switch {
	case target.Mode == cluster.Printed && v.Job.Exported():
		s.queries = append(s.queries, "SELECT "+sqlgen.List(in.Columns)+"\nFROM "+in.Name+v.Sorted(e))
		return
	case target.Mode == cluster.Create && v.Job.Exported():
		e.Refuse("Flink SQL cannot fail where %s exists, but only replace it; to allow that, add --replace", target.Path)
	case target.Mode == cluster.Create:
		s.absent = append(s.absent, sqlgen.URI(target.Path))
	}
	if target.Mode != cluster.Printed && (file.Format == plan.JSONLines || compression != plan.Uncompressed || file.Spreadsheet || file.PartitionBy != nil) {
		e.Lacks("a sink with JSON lines, compression, `spreadsheet` or `partition_by`")
	}
	names := v.Node.OutputNames()
	renamed := slices.Clone(v.Fields)
	for i := range renamed {
		renamed[i].Name = names[i]
	}
	columns, items := sqlgen.Names(renamed), slices.Clone(in.Columns)
	options, delimiter := []string{"format", "parquet", "parquet.utc-timezone", "true"}, ","
	if table.TabSeparated(file.Path) {
		delimiter = "\t"
	}
	isCSV := file.Format != plan.Parquet || target.Mode == cluster.Printed
	if isCSV {
		options = []string{"format", "csv", "csv.field-delimiter", delimiter, "csv.disable-quote-character", "true"}
	}
	for i, f := range v.Fields {
		t := f.Type
		switch {
		case isCSV && t == field.String:
			items[i] = quoted(e, items[i], delimiter)
		case isCSV && (t.IsDecimal() || t == field.TimestampTZ):
			items[i], t = decimalOrInstant(e, e.Column(0, field.Col(i))), field.String
		case t == field.TimestampTZ:
			e.Refuse("Flink would write %q without its zone; CAST it to a timestamp, which is then in UTC", f.Name)
		}
		columns[i] += " " + e.TypeName(t)
	}
	if target.Mode == cluster.Printed { // so that a row of one null is no blank line
		columns, items = append(columns, sqlgen.OwnName("", "row")+" INT"), append(items, "0")
	}
	name := sqlgen.OwnName(v.Node.ID, "out")
	s.statements = append(s.statements, declare(name, columns, nil, sqlgen.URI(target.Path), options...))
	s.inserts = append(s.inserts, "INSERT OVERWRITE "+name+"\nSELECT "+sqlgen.List(items)+"\nFROM "+in.Name+v.Sorted(e))
}

// quoted writes a string as a CSV cell. Flink's own writer leaves an empty string unquoted, which reads as null.
func quoted(e *sqlgen.Expressions, text, delimiter string) string {
	return sqlgen.Fill(`CASE WHEN $2 THEN '"' || REPLACE($1, '"', '""') || '"' ELSE $1 END`, text, e.Match(text, `\A\z|\A |["\r\n`+delimiter+`]`))
}

func decimalOrInstant(e *sqlgen.Expressions, x *expr.Expr) string {
	if x.Type.IsDecimal() {
		return e.Cast(e.SQL(x), field.String)
	}
	return e.As(x, field.String)
}

// readBack hands the client the rows that a job has left in a folder for it, since the REST API returns none.
func readBack(job *cluster.Job, sink *physical.Node) error {
	path := job.Targets[sink].Path
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return errors.New("the query's rows come back by way of " + path + ", but the cluster does not share that folder with this machine")
	}
	file := &plan.File{Path: path, Format: plan.CSV, CSV: plan.Dialect{Delimiter: ',', Header: new(false), Columns: append(sink.Fields.Names(), "$row")}}
	source, err := table.Open("", file, sink.Fields)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // no task had rows
	} else if err != nil {
		return err
	}
	for _, split := range source.Splits {
		for batch, err := range split.Batches() {
			if err == nil {
				err = job.Print(sink, batch)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
