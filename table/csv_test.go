package table

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

var orders = field.Schema{
	{Name: "order_id", Type: field.Long}, {Name: "note", Type: field.String},
	{Name: "total", Type: field.Double}, {Name: "placed", Type: field.Date},
}

func folderWith(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// spell reads a source, and returns its rows or its error as text.
func spell(dir string, file *plan.File, fields field.Schema) string {
	source, err := Open(dir, file, fields)
	if err != nil {
		return strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), "")
	}
	return strings.ReplaceAll(spellSplits(source.Splits, Selection{}), dir+string(filepath.Separator), "")
}

func spellSplits(splits []Split, selection Selection) string {
	var rows []string
	for _, split := range splits {
		for batch, err := range split.Select(selection) {
			if err != nil {
				return err.Error()
			}
			rows = append(rows, spellRows(batch)...)
		}
	}
	return strings.Join(rows, " / ")
}

func spellRows(batch *column.Batch) (rows []string) {
	for row := range batch.Rows {
		var cells []string
		for _, value := range batch.Row(row) {
			cells = append(cells, column.Format(value))
			if !value.Valid {
				cells[len(cells)-1] = "NULL"
			}
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return rows
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const (
		header = "order_id,note,total,placed\n"
		clean  = header + "1,a b,1234.5,2024-02-01\n2,,,\n"
		rows   = "1|a b|1234.5|2024-02-01 / 2|NULL|NULL|NULL"
	)
	for _, c := range []struct {
		name, text string
		dialect    plan.Dialect
		want       string
	}{
		{name: "clean", text: clean},
		{name: "mark and CRLF", text: "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		{name: "CR", text: strings.ReplaceAll(clean, "\n", "\r")},
		{name: "no last newline", text: strings.TrimSpace(clean)},
		{name: "blank lines", text: "\n" + strings.ReplaceAll(clean, "\n", "\n\r\n  \n")},
		{name: "header", text: "Placed ,extra,TOTAL, Order ID,Note\n2024-02-01,x,1234.5,1,a b\n,,,2,\n"},
		{name: "all quoted", text: header + `"1","a b","1234.5","2024-02-01"` + "\r\n" + `"2",,"",""`},
		{name: "padded", text: strings.ReplaceAll(clean, ",", ", ")},
		{name: "last delimiter", text: strings.ReplaceAll(clean, "\n", ",\n")},
		{name: "sep line", text: "sep=;\r\n" + strings.ReplaceAll(clean, ",", ";")},
		{name: "data frame", text: header + "1.0,a b, 1.2345e3 ,2024-02-01 00:00:00\n2.0,, ,\n"},
		{name: "wide delimiter", text: strings.ReplaceAll(clean, ",", "¦"), dialect: plan.Dialect{Delimiter: '¦'}},
		{
			name: "German", text: "Bericht \"2024\n\norder_id;note;total;placed\n1;a b;1.234,5;1.2.2024\n2;;;\n",
			dialect: plan.Dialect{Delimiter: ';', SkipRows: 2, DecimalMark: ',', DateFormat: "DD.MM.YYYY"},
		},
		{
			name: "American", text: header + "1,a b,\"1,234.5\",2/1/24 12:00 AM\n2,,,\n",
			dialect: plan.Dialect{DecimalMark: '.', DateFormat: "%m/%d/%y"},
		},
		{name: "CR around LF", text: "order_id,note,total,placed\r1,\"a\nb\",,\r", want: "1|a\nb|NULL|NULL"},
		{name: "quotes", text: header + "1,\"a,\"\"\nb\",,\n2, 5\" pipe ,,\n", want: "1|a,\"\nb|NULL|NULL / 2| 5\" pipe |NULL|NULL"},

		{name: "semicolons", text: strings.ReplaceAll(clean, ",", ";")},
		{name: "quoted tabs", text: "\"order_id\"\t\"note\"\t\"total\"\t\"placed\"\n1\t\t\t\n", want: "1|NULL|NULL|NULL"},
		{name: "title", text: "Orders,,,\n\n" + clean},
		{name: "stated delimiter", text: clean, dialect: plan.Dialect{Delimiter: ';'}, want: "t.csv:1: to read this line as the header, set `delimiter: \",\"`"},
		{name: "decimal comma", text: clean + "3,,\"1,5\",\n", want: "t.csv:4: column 3 (\"total\"): \"1,5\" is not a valid double; `decimal_mark: \",\"` reads it as 1.5"},
		{name: "thousand or one", text: header + "1.000,,,\n", want: "t.csv:2: column 1 (\"order_id\"): \"1.000\" is not a valid long; `decimal_mark: \",\"` reads it as 1000, and `decimal_mark: \".\"` reads it as 1"},
		{name: "wrong mark", text: clean, dialect: plan.Dialect{DecimalMark: ','}, want: "t.csv:2: column 3 (\"total\"): \"1234.5\" is not a valid double; `decimal_mark: \".\"` reads it as 1234.5"},
		{name: "date", text: header + "1,,,01/02/2024\n", want: "t.csv:2: column 4 (\"placed\"): \"01/02/2024\" is not a valid date; `date_format: DD/MM/YYYY` reads it as 2024-02-01, and `date_format: MM/DD/YYYY` reads it as 2024-01-02"},
		{name: "no such day", text: header + "1,\"\n\",,2023-02-29\n", want: "t.csv:3: column 4 (\"placed\"): \"2023-02-29\" is not a valid date under `date_format: YYYY-MM-DD`"},
		{name: "fraction", text: header + "1.5,,,\n", want: `t.csv:2: column 1 ("order_id"): "1.5" is not a valid long; give the field the type double`},
		{name: "NA", text: header + "1,,NA,\n", want: "1|NULL|NULL|NULL"},
		{name: "short row", text: clean + "3,a\n", want: "t.csv:4: the header has 4 cells, and this row has 2"},
		{name: "long row", text: clean + "3,a,b,1,\n", want: "t.csv:4: the header has 4 cells, and this row has 5; a cell that holds the delimiter needs quotes"},
		{name: "open quote", text: header + "1,\"a,,\n2,,,\n", want: `t.csv:2: column 2 ("note"): this cell's quote is never closed`},
		{name: "Latin-1", text: header + "1,caf\xe9,,\n", want: `t.csv:2: column 2 ("note"): the text is not UTF-8; state its encoding, such as ` + "`encoding: windows-1252`"},
		{name: "UTF-16", text: "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"},
		{name: "missing", text: "order_id,note,total\n", want: `t.csv:1: there is no column "placed" among "order_id", "note", "total"`},
		{name: "twice", text: "note," + header, want: `t.csv:1: more than one column is named "note"`},
		{name: "empty", want: "t.csv is empty; a CSV file needs a first row"},
		{name: "bad format", text: clean, dialect: plan.Dialect{DateFormat: "DD.MM"}, want: "t.csv: `date_format: DD.MM` must spell the year, month and day once each, as in DD.MM.YYYY"},
	} {
		if c.want == "" {
			c.want = rows
		}
		dir := folderWith(t, map[string]string{"t.csv": c.text})
		if got := spell(dir, &plan.File{Path: "t.csv", Format: plan.CSV, CSV: c.dialect}, orders); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestBlankLineInOneColumnIsNull(t *testing.T) {
	dir := folderWith(t, map[string]string{"t.csv": "order_id\n1\n\n2\n\n\n"})
	if got := spell(dir, &plan.File{Path: "t.csv"}, orders[:1]); got != "1 / NULL / 2 / NULL / NULL" {
		t.Errorf("got %s", got)
	}
}

func TestGlobs(t *testing.T) {
	dir := filepath.Join(folderWith(t, map[string]string{
		"[x]/b.csv": "note,order_id\n,2\n", "[x]/a.csv": "order_id\n1\n", "[x]/.c.csv": "?", "[x]/d.csv/e": "order_id\n4", "[x]/[1].txt": "order_id\n3",
	}), "[x]")
	for path, want := range map[string]string{"*.csv": "1 / 2", "[1].txt": "3", "d.csv": "4"} {
		if got := spell(dir, &plan.File{Path: path, Format: plan.CSV}, orders[:1]); got != filepath.FromSlash(want) && got != want {
			t.Errorf("%s: got %s", path, got)
		}
	}
	for _, path := range []string{"z.csv", "z*.csv"} {
		if _, err := Paths(dir, &plan.File{Path: path}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
