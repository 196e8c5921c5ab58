package plan

import "cmp"

// hints binds the hints, and refuses those for inputs that the kind lacks.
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
		key := [...]string{"ship", "left_ship", "right_ship"}[i]
		if ship != 0 && !takes[i] {
			b.refuse(src.Get(key).Key(), fix, "takes no hint %q", key)
		}
	}
}
