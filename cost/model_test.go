package cost

import (
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

var twoWorkers = plan.Cluster{Workers: 2, Slots: 4, Memory: 4000}

func TestShipFollowsTheProfile(t *testing.T) {
	size := physical.Estimate{Rows: 10, Bytes: 100, Basis: physical.Stated}
	for _, c := range []struct {
		profile profile
		how     plan.Ship
		want    float64
	}{
		{embedded, plan.Forward, 0},
		{embedded, plan.Hash, 100},
		{embedded, plan.Broadcast, 800},
		{profile{rowHeader: 4}, plan.Range, 140},
		{profile{rowHeader: 4, sharesBroadcasts: true}, plan.Broadcast, 280},
	} {
		if got := (Model{twoWorkers, c.profile}).Ship(c.how, size, 8); got != c.want {
			t.Errorf("%s under %+v ships %g, want %g", c.how, c.profile, got, c.want)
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
