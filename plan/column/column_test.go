package column

import (
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/dagc/dagc/plan/field"
)

func TestParseAndFormat(t *testing.T) {
	const refused = "refused"
	for typ, cases := range map[field.Type]map[string]string{
		field.Bool: {"TRUE": "true", " no ": "false", "2": refused},
		field.Int:  {"+7": "7", "17.0": "17", "1.7": refused, "2147483648": refused, "": refused, "1_0": refused},
		field.Long: {"-9223372036854775808": "-9223372036854775808", "9223372036854775808": refused},
		field.Double: {
			"1": "1.0", ".5": "0.5", "1e16": "1e+16", "0.00001": "1e-05", "-Infinity": "-inf", "NaN": "nan",
			"0x1p2": refused, "1,5": refused, "1e999": refused,
		},
		field.Date: {
			"2024-02-29": "2024-02-29", "1969/1/2": "1969-01-02", "2024-01-01 00:00:00": "2024-01-01",
			"2023-02-29": refused, "2024-01-01 10:00": refused, "01/02/2024": refused, "2024-01/01": refused,
		},
		field.Timestamp: {
			"2024-01-01": "2024-01-01 00:00:00", "2024-01-01T9:05": "2024-01-01 09:05:00",
			"1969-12-31 23:59:59.1234567Z": "1969-12-31 23:59:59.123456", "2024-01-01 01:00:00.5+02:30": "2023-12-31 22:30:00.5",
			"2024-01-01 24:00:00": refused, "2024-01-01 10:00 PM": refused, "2024-01-01 10:00:00.": refused,
		},
		field.String: {" a ": " a "},
	} {
		for text, want := range cases {
			got := refused
			if value, ok := Parse(typ, text); ok {
				got = Format(value)
			}
			if got != want {
				t.Errorf("%s %q: got %s, want %s", typ, text, got, want)
			}
		}
	}
}

func TestDaysAgreeWithTheCalendar(t *testing.T) {
	for day := time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 2500; day = day.AddDate(0, 0, 1) {
		if got, ok := Days(day.Year(), int(day.Month()), day.Day()); !ok || got*MicrosPerDay != day.UnixMicro() {
			t.Fatalf("%v: got %d, %t", day, got, ok)
		}
	}
}

func TestRowsKeepTheirNulls(t *testing.T) {
	for _, typ := range []field.Type{field.Long, field.Double, field.String} {
		one, _ := Parse(typ, "1")
		two, _ := Parse(typ, "2")
		null := field.Value{Type: typ}
		source := NewBatch(field.Schema{{Name: "x", Type: typ}})
		source.AppendRow(one)
		source.AppendRow(two)
		if source.Gather([]int32{1, 0}).Columns[0].Nulls != nil {
			t.Errorf("%s: rows without nulls pay for them", typ)
		}
		kept := source.Gather([]int32{1})
		kept.Append(source.Gather([]int32{-1, 0}))
		kept.AppendRows(kept.Slice(1, 3), []int32{1, 0, -1})
		kept.Append(source.Slice(1, 2))
		var got []field.Value
		for row := range kept.Rows {
			got = append(got, kept.Row(row)...)
		}
		if want := []field.Value{two, null, one, one, null, null, two}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", typ, got, want)
		}
	}
}

func TestKeptTextIsCopiedAndCounted(t *testing.T) {
	source := Vector{Type: field.String, Texts: []string{"abc", "de"}, Nulls: []bool{false, true}}
	kept := Vector{Type: field.String}
	kept.Append(&source)
	if unsafe.StringData(kept.Texts[0]) == unsafe.StringData(source.Texts[0]) {
		t.Error("kept text pins its source")
	}
	if dates := Make(field.Date, 3); kept.Bytes() != 3 || dates.Bytes() != 12 {
		t.Errorf("got %d and %d bytes", kept.Bytes(), dates.Bytes())
	}
}
