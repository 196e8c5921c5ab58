package cost

import (
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

var twoWorkers = plan.Cluster{Workers: 2, Slots: 4, Memory: 4000}

func TestShipFollowsTheProfile(t *testing.T) {
	size := physical.Estimate{Rows: 10, Bytes: 40, Basis: physical.Stated}
	for _, c := range []struct {
		engine plan.Engine
		how    plan.Ship
		want   float64
	}{
		{plan.Embedded, plan.Forward, 0},
		{plan.Embedded, plan.Hash, 40},
		{plan.Embedded, plan.Broadcast, 8 * 40},
		{plan.Flink, plan.Range, 220},
		{plan.Flink, plan.Broadcast, 8 * 220},
		{plan.Spark, plan.Broadcast, 2 * 180},
	} {
		cluster := twoWorkers
		cluster.Engine = c.engine
		if got := ModelFor(cluster).Ship(c.how, size, 8); got != c.want {
			t.Errorf("%s on %s ships %g, want %g", c.how, c.engine, got, c.want)
		}
	}
}

func TestOnlyKnownSizesFitOrOverflow(t *testing.T) {
	model := ModelFor(twoWorkers)
	for _, c := range []struct {
		size            physical.Estimate
		fits, overflows bool
	}{
		{physical.Estimate{Bytes: 1000, Basis: physical.Stated}, true, false},
		{physical.Estimate{Bytes: 1001, Basis: physical.Stated}, false, true},
		{physical.Estimate{Rows: 1, Bytes: 100, Most: 11, Basis: physical.Assumed}, false, false},
		{physical.Estimate{Bytes: 1}, false, false},
		{physical.Estimate{Bytes: 1e9}, false, false},
	} {
		if model.Fits(c.size) != c.fits || model.Overflows(c.size) != c.overflows {
			t.Errorf("%+v: fits %v, overflows %v", c.size, model.Fits(c.size), model.Overflows(c.size))
		}
	}
}
