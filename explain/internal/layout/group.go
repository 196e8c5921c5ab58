package layout

import (
	"cmp"
	"math"
	"slices"
)

// group is the drawing of one box's children.
type group struct {
	items []*item
	// entries and exits are the ports of the edges that cross the group's border.
	entries, exits []*item
	links          []*link
	layers         []layer
	// left centres the drawing in a box that is wider, and origin is where it finally lies.
	left   float64
	origin Point
}

type layer struct {
	items       []*item
	top, bottom float64
}

// item takes room in a layer: a box, a port, or a lane. Its x is its centre and its y its top.
type item struct {
	x, y, w, h float64
	rank       int
	in, out    []*link
	// above and below pull the item sideways.
	above, below []tie
	// waiting counts the links into the item that ranking has yet to follow.
	waiting int
	ranked  bool
}

// link is the part of an edge within one group.
type link struct {
	group      *group
	tail, head end
	// lanes holds a place in each layer between the ends, unless the link takes a detour around
	// the right of the drawing, at x = side.
	lanes  []*item
	detour bool
	side   float64
}

// end is where a link meets an item. Where that is a group, the link goes on through a port inside it.
type end struct {
	item   *item
	inner  *group
	port   *item
	offset float64 // from the item's centre
}

func (g *group) link(tail, head end) *link {
	l := &link{group: g, tail: tail, head: head}
	tail.item.out = append(tail.item.out, l)
	head.item.in = append(head.item.in, l)
	g.links = append(g.links, l)
	return l
}

// arrange draws the group, whose inner groups are drawn already, and returns its size.
func (g *group) arrange() (w, h float64) {
	g.fillLayers(g.rank())
	for _, it := range g.items {
		it.attach()
	}
	g.addLanes()
	w = g.placeAcross()
	for _, it := range g.items {
		it.untangle()
	}
	return g.placeDetours(w) + margin, g.placeDown()
}

func (it *item) attach() {
	spread(it.in, func(l *link) *end { return &l.head })
	spread(it.out, func(l *link) *end { return &l.tail })
}

// untangle attaches an item's links in the order in which they arrive and leave, so that they do not cross.
func (it *item) untangle() {
	slices.SortStableFunc(it.in, func(a, b *link) int {
		return cmp.Compare(a.beside(a.tail, len(a.lanes)-1), b.beside(b.tail, len(b.lanes)-1))
	})
	slices.SortStableFunc(it.out, func(a, b *link) int { return cmp.Compare(a.beside(a.head, 0), b.beside(b.head, 0)) })
	it.attach()
}

// beside returns where the link lies in one of its lanes or, if it has none, at its far end.
func (l *link) beside(far end, lane int) float64 {
	switch {
	case l.detour:
		return math.Inf(1)
	case l.lanes != nil:
		return l.lanes[lane].x
	default:
		return far.item.x + far.offset
	}
}

// spread spaces links along one side of a leaf, or leads them to their ports in a group.
func spread(links []*link, endOf func(*link) *end) {
	for i, l := range links {
		e := endOf(l)
		if e.inner != nil {
			e.offset = e.inner.left + e.port.x - e.item.w/2
		} else {
			e.offset = (float64(i) - float64(len(links)-1)/2) * min(40, e.item.w/float64(len(links)+1))
		}
	}
}

// placeDown stacks the layers and returns their height. The first and last hold only ports.
func (g *group) placeDown() float64 {
	y := 0.0
	for i := range g.layers {
		layer := &g.layers[i]
		layer.top, layer.bottom = y, y
		for _, it := range layer.items {
			layer.bottom = max(layer.bottom, y+it.h)
		}
		for _, it := range layer.items {
			it.y = layer.bottom - it.h
		}
		switch i {
		case 0:
			y = heading
		case len(g.layers) - 2:
			y = layer.bottom + margin + margin/2
		default:
			y = layer.bottom + layerGap
		}
	}
	return g.layers[len(g.layers)-1].bottom
}

// placeDetours runs detours down the right of a drawing of the given width, and returns the new width.
func (g *group) placeDetours(width float64) float64 {
	const tracks, trackGap = 8, 8 // more detours than tracks share them
	count, widest := 0, width
	for _, l := range g.links {
		if l.detour {
			l.side = width + boxGap/2 + float64(count%tracks)*trackGap
			widest = max(widest, l.side)
			count++
		}
	}
	return widest
}

// trace adds the link's points to a path. It runs straight through layers, and bends only between them.
func (l *link) trace(path []Point) []Point {
	g, tail, head := l.group, l.tail.item, l.head.item
	add := func(x, y float64) { path = extend(path, Point{g.origin.X + x, g.origin.Y + y}) }
	tailX, headX := tail.x+l.tail.offset, head.x+l.head.offset
	leave, arrive := g.layers[tail.rank].bottom, g.layers[head.rank].top
	add(tailX, leave)
	if l.detour {
		const clearance = layerGap / 2
		add(tailX, leave+clearance)
		add(l.side, leave+clearance)
		add(l.side, arrive-clearance)
		add(headX, arrive-clearance)
	}
	for _, lane := range l.lanes {
		add(lane.x, g.layers[lane.rank].top)
		add(lane.x, g.layers[lane.rank].bottom)
	}
	add(headX, arrive)
	add(headX, head.y)
	return path
}

// extend adds a point to a path, unless it only lengthens the last vertical stretch.
func extend(path []Point, p Point) []Point {
	near := func(a, b float64) bool { return a-b < 0.01 && b-a < 0.01 }
	if n := len(path); n > 0 && near(path[n-1].X, p.X) && (near(path[n-1].Y, p.Y) || n > 1 && near(path[n-2].X, p.X)) {
		path = path[:n-1]
	}
	return append(path, p)
}
