package decimal

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

// some returns a number of up to 38 digits, of any length.
func some(random *rand.Rand) Int128 {
	_, x := Int128{random.Uint64(), random.Int64()}.QuoRem(Pow10(1 + random.IntN(MaxDigits)))
	if random.IntN(8) == 0 {
		x = Pow10(random.IntN(MaxDigits)).Sub(FromInt64(random.Int64N(2)))
	}
	return x.negatedIf(random.IntN(2) == 0)
}

func TestArithmeticAgreesWithBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		x, y := some(random), some(random)
		check := func(op string, got Int128, fits bool, want *big.Int) {
			t.Helper()
			if wantFits := want.CmpAbs(Pow10(MaxDigits).Big()) < 0; (fits && got.Fits(MaxDigits)) != wantFits || (wantFits && got.Big().Cmp(want) != 0) {
				t.Fatalf("%v %s %v = %v (fits: %v), want %v", x.Big(), op, y.Big(), got.Big(), fits, want)
			}
		}
		check("+", x.Add(y), true, new(big.Int).Add(x.Big(), y.Big()))
		check("-", x.Sub(y), true, new(big.Int).Sub(x.Big(), y.Big()))
		product, fits := x.Mul(y)
		check("*", product, fits, new(big.Int).Mul(x.Big(), y.Big()))
		if y.Sign() != 0 {
			quotient, remainder := x.QuoRem(y)
			check("/", quotient, true, new(big.Int).Quo(x.Big(), y.Big()))
			check("%", remainder, true, new(big.Int).Rem(x.Big(), y.Big()))
		}
	}
}

func TestScalesAgreeWithFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		x, y, xScale, yScale := some(random), some(random), random.IntN(MaxDigits+1), random.IntN(MaxDigits+1)
		exact := new(big.Rat).SetFrac(x.Big(), Pow10(xScale).Big())
		text := string(x.Append(nil, xScale))
		if want := exact.FloatString(xScale); text != want {
			t.Fatalf("%s is written as %s", want, text)
		}
		if want, _ := exact.Float64(); x.Float(xScale) != want {
			t.Fatalf("%s is the double %v, want %v", text, x.Float(xScale), want)
		}
		if got, want := CompareScaled(x, xScale, y, yScale), exact.Cmp(new(big.Rat).SetFrac(y.Big(), Pow10(yScale).Big())); got != want {
			t.Fatalf("%s compares to %s as %d", text, y.Append(nil, yScale), got)
		}
		rescaled, fits := x.Rescale(xScale, yScale)
		parsed, ok := Parse(text, yScale)
		if ok != (fits && rescaled.Fits(MaxDigits)) || (ok && parsed != rescaled) {
			t.Fatalf("at scale %d, %s parses as %v but rescales as %v", yScale, text, parsed.Big(), rescaled.Big())
		}
		if got, want := string(parsed.Append(nil, yScale)), exact.FloatString(yScale); ok && parsed.Sign() != 0 && got != want {
			t.Fatalf("%s rounds to %s, want %s", text, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"1.005": "1.01", "-.005": "-0.01", "+7.": "7.00", "1.25e3": "1250.00", "5E-3": "0.01", "1e-300": "0.00", "0e300": "0.00",
		"": "", ".": "", "-": "", "1e": "", "1x2": "", "1e36": "", "nan": "", "1,5": "", "--1": "", "1e99999999": "",
	} {
		got := ""
		if x, ok := Parse(text, 2); ok {
			got = string(x.Append(nil, 2))
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestFromBigEndian(t *testing.T) {
	for bytes, want := range map[string]int64{"": 0, "\xff": -1, "\x00\xff": 255, "\xfe\x00": -512, string(make([]byte, 20)) + "\x07": 7} {
		if got, fits := FromBigEndian([]byte(bytes)); !fits || got != FromInt64(want) {
			t.Errorf("%q reads as %v, want %d", bytes, got.Big(), want)
		}
	}
	if _, fits := FromBigEndian(append([]byte{0, 0x80}, make([]byte, 15)...)); fits {
		t.Error("2^127 fits")
	}
}
