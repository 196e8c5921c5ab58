package cell

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

func TestPrintersAgreeWithFormat(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for typ, limit := range map[field.Type]int64{
		field.Long: math.MaxInt64, field.Double: 1e17, field.Date: 1e7, field.Timestamp: 1e18, field.TimestampTZ: 1e18,
		field.DecimalOf(18, 0): 1e18, field.DecimalOf(15, 2): 1e15, field.DecimalOf(18, 18): 1e18,
	} {
		printer := PrinterOf(typ)
		edges := []int64{0, firstDay, firstDay - 1, lastDay, lastDay + 1, 1e8, 1e8 - 1, math.MinInt64, (lastDay + 1) * column.MicrosPerDay}
		for i := range 20_000 {
			n := random.Int64N(limit) >> random.IntN(60) * int64(1-2*random.IntN(2))
			if i < len(edges) {
				n = edges[i] % limit
			} else if i%3 == 0 {
				n -= n % 1000
			}
			v := column.Repeat(field.Value{Type: typ, Valid: true, Int: n, Double: float64(n) / math.Pow10(random.IntN(8))}, 1)
			if got, want := string(printer(nil, &v, 0)), column.Format(v.Value(0)); got != want {
				t.Fatalf("%s: got %s, want %s", typ, got, want)
			}
		}
	}
}
