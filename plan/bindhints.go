package plan

import (
	"cmp"
	"slices"
	"strings"
)

// hints refuses those that make no sense for the kind. Conflicts among the rest are the optimizer's to find.
func (b *binding) hints() {
	d, h := b.def, b.def.Hints
	if h == (HintsDef{}) {
		return
	}
	src := d.src.Get("hints")
	b.op.Hints = &Hints{
		Ship: [2]Ship{cmp.Or(h.Ship, h.LeftShip), h.RightShip}, Strategy: h.Strategy, Combine: h.Combine,
		StrategyAt: src.Get("strategy").Span(), CombineAt: src.Get("combine").Span(),
	}
	b.op.Hints.ShipAt[Left], b.op.Hints.ShipAt[Right] = src.Get("ship").Or(src.Get("left_ship")).Span(), src.Get("right_ship").Span()

	unary, fix := oneInput.has(d.Kind) && !d.Kind.Iterates(), ""
	if unary {
		fix = `it has one input: write "ship"`
	} else if d.Kind.Pairs() {
		fix = `it has two inputs: write "left_ship" or "right_ship"`
	}
	takes := [...]bool{unary, d.Kind.Pairs(), d.Kind.Pairs()}
	for i, ship := range [...]Ship{h.Ship, h.LeftShip, h.RightShip} {
		if key := [...]string{"ship", "left_ship", "right_ship"}[i]; ship != 0 && !takes[i] {
			b.refuse(src.Get(key).Key(), fix, "takes no hint %q", key)
		}
	}
	allowed := slices.Sorted(slices.Values(b.op.Strategies(false)))
	if keyedPairs.has(d.Kind) {
		allowed = append(allowed, b.op.Strategies(true)...)
	}
	if h.Strategy != 0 && b.op.Fields != nil && !slices.Contains(allowed, h.Strategy) {
		names := make([]string, len(allowed))
		for i, s := range allowed {
			names[i] = s.String()
		}
		b.refuse(src.Get("strategy"), "it can run "+strings.Join(names, ", "), "cannot run the strategy %s", h.Strategy)
	}
	b.checkCombineHint()
}

func (b *binding) checkCombineHint() {
	d, hint := b.def, b.def.Hints.Combine
	switch at := d.src.Get("hints").Get("combine"); {
	case hint == 0:
	case !d.Kind.Groups() && d.Kind != Sort:
		b.refuse(at.Key(), "", `takes no hint "combine"`)
	case hint == CombineNone || b.op.Combinable || b.op.Fields == nil:
	case d.Kind == GroupReduce:
		b.refuse(at, "if its function may run on parts of a group, add combinable: true", "cannot honour the hint combine: %s, as it is not combinable", hint)
	default:
		b.refuse(at, "a sort without a limit, and a count(distinct), have none", "cannot honour the hint combine: %s, as it has no combiner", hint)
	}
}
