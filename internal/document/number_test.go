package document

import "testing"

func TestParseQuantity(t *testing.T) {
	for text, want := range map[string]float64{
		"5_000_000": 5e6, "5e6": 5e6, "5E+6": 5e6, "010": 10, "1.5 GB": 1.5e9, "1.1kb": 1100, "2GiB": 2 << 30, ".5k": 500, "7B": 7,
	} {
		if got, ok := ParseQuantity(text, SizeUnits); !ok || got != want {
			t.Errorf("%q: got %v, %v, want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "GB", "1,5GB", "1,000", "1 000", "1.000.000", "0x1p4", "NaN", ".inf", "Inf", "5 rows", "1e"} {
		if got, ok := ParseQuantity(text, SizeUnits); ok {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}
