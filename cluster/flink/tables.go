package flink

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// source declares a source's tables, and returns the query of its rows.
func (t *translator) source(n *physical.Node) (string, error) {
	if n.File.CSV.DateFormat != "" && slices.ContainsFunc(n.Fields, func(f field.Field) bool { return f.Type.Temporal() }) {
		return "", errors.New("Flink makes nulls of dates that do not fit a `date_format`; convert the file with a local run") //nolint:staticcheck // a name
	}
	locations, err := t.locate(n)
	if err != nil {
		return "", err
	}
	queries := make([]string, len(locations))
	for i, at := range locations {
		name := ownName(n.ID, fmt.Sprint("in", i))
		if n.File.Format == plan.Parquet {
			queries[i] = t.parquetTable(name, at, n.Fields)
		} else {
			queries[i] = t.csvTable(name, at, n)
		}
	}
	return strings.Join(queries, "\nUNION ALL\n"), nil
}

// csvTable declares every column as a string, and casts after the header is dropped, so that a bad value fails the job.
func (t *translator) csvTable(name string, at location, n *physical.Node) string {
	columns := make([]string, len(at.Names))
	for i, spelled := range at.Names {
		if columns[i] = identifier(spelled); spelled == "" || slices.Index(at.Names, spelled) < i {
			columns[i] = ownName("", fmt.Sprint("column", i+1))
		}
	}
	options, rows := []string{"format", "csv", "csv.field-delimiter", at.Delimiter}, checkedRows
	if t.unhinted {
		options, rows = append(options, "csv.null-literal", ""), plainRows
	}
	t.declare(name, " STRING", columns, at.path, options...)
	items := make([]string, len(n.Fields))
	for i, f := range n.Fields {
		text := columns[at.Places[i]]
		if f.Type.Numeric() && n.File.CSV.DecimalMark == ',' {
			text = fmt.Sprintf("REPLACE(REPLACE(%s, '.', ' point '), ',', '.')", text)
		}
		items[i] = parse(text, f.Type)
	}
	keep := rows(at, columns, items)
	return fmt.Sprintf("SELECT %s\nFROM %s\nWHERE %s", list(named(items, n.Fields)), name, keep)
}

// checkedRows returns the condition that drops the header and fails on a short row, which Flink fills with nulls.
// To tell that from an empty cell, the table has no null literal, so it also makes the items null for one.
func checkedRows(at location, columns, items []string) string {
	var isHeader []string
	for i, spelled := range at.Names {
		if at.atEdge(i) || slices.Contains(at.Places, i) {
			isHeader = append(isHeader, columns[i]+" = "+quote(spelled))
		}
	}
	for i, place := range at.Places {
		items[i] = "CASE WHEN " + columns[place] + " <> '' THEN " + items[i] + " END"
	}
	return fmt.Sprintf("CASE WHEN %s IS NULL THEN CAST('a short row starts with: ' || %s AS INT) > 0 ELSE NOT (%s) END",
		columns[len(columns)-1], columns[0], strings.Join(isHeader, " AND "))
}

// plainRows only drops the header. A baseline goes without the checks, which mislead Flink's own estimates.
func plainRows(at location, columns, _ []string) string {
	var isHeader []string
	for _, place := range at.Places {
		isHeader = append(isHeader, "COALESCE("+columns[place]+", '') = "+quote(at.Names[place]))
	}
	return "NOT (" + strings.Join(isHeader, " AND ") + ")"
}

func (t *translator) parquetTable(name string, at location, fields field.Schema) string {
	var columns, items []string
	for i, f := range fields {
		stored := "`" + strings.ReplaceAll(at.Names[at.Places[i]], "`", "``") + "`" // Parquet columns are found by name
		columns, items = append(columns, stored+" "+typeName(f.Type)), append(items, stored)
	}
	if columns == nil { // a table needs a column, and one that the file lacks reads as null
		columns = []string{ownName("", "none") + " INT"}
	}
	t.declare(name, "", columns, at.path, "format", "parquet", "parquet.utc-timezone", "true")
	return "SELECT " + list(named(items, fields)) + "\nFROM " + name
}

func (t *translator) sink(n *physical.Node, in relation, e *expressions) {
	name, columns := ownName(n.ID, "out"), names(in.fields)
	for i, f := range in.fields {
		columns[i] += " " + typeName(f.Type)
		if f.Type == field.TimestampTZ {
			e.refuse("a timestamptz in a file; CAST %q to a timestamp, which is then in UTC", f.Name)
		}
	}
	options := []string{"format", "csv"}
	if slices.ContainsFunc(in.fields, func(f field.Field) bool { return f.Type.IsDecimal() }) {
		options = append(options, "csv.write-bigdecimal-in-scientific-notation", "false")
	}
	if n.File.Format == plan.Parquet {
		options = []string{"format", "parquet", "parquet.utc-timezone", "true"}
	}
	t.declare(name, "", columns, t.target(n), options...)
	order := in.order
	if len(n.SortBy[0]) > 0 {
		order = e.sortKeys(n.SortBy[0])
	}
	t.inserts = append(t.inserts, fmt.Sprintf("INSERT OVERWRITE %s\nSELECT %s\nFROM %s%s", name, list(names(in.fields)), in.name, orderBy(order)))
}

// declare adds a table of files. Options are keys and values in turn.
func (t *translator) declare(name, typeOfAll string, columns []string, path string, options ...string) {
	if !isURI(path) {
		path = "file:///" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	}
	var with []string
	for pair := range slices.Chunk(append([]string{"connector", "filesystem", "path", path}, options...), 2) {
		with = append(with, quote(pair[0])+" = "+quote(pair[1]))
	}
	t.statements = append(t.statements, fmt.Sprintf("CREATE TEMPORARY TABLE %s (%s%s)\nWITH (%s)",
		name, strings.Join(columns, typeOfAll+", "), typeOfAll, list(with)))
}

func isURI(path string) bool { return strings.Contains(path, "://") }

// resolve makes a program's path absolute, unless it is a URI.
func resolve(dir, path string) (string, error) {
	switch {
	case isURI(path):
		return path, nil
	case filepath.IsAbs(path):
		return filepath.Clean(path), nil
	default:
		return filepath.Abs(filepath.Join(dir, path))
	}
}
