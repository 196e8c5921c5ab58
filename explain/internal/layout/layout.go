// Package layout draws nested boxes and the edges between them in layers, from top to bottom.
//
// It follows Sugiyama, Tagawa and Toda: rank, give long edges a lane in each layer, order by
// barycentre. Each group is drawn by itself, and is then one large box in its parent's drawing. An
// edge leaves a group by a port at its bottom and enters by one at its top, so it crosses no box.
package layout

import "slices"

// Root is the group that holds everything. It is the first box.
const Root = 0

// Box is a leaf, whose size the caller sets, or a group, which Arrange widens to hold its children.
type Box struct {
	// Parent is a group that comes earlier.
	Parent     int
	X, Y, W, H float64
}

// Point is a place in the drawing.
type Point struct{ X, Y float64 }

// Edge joins two leaves. It leads down the page, unless it is Back or else closes a cycle.
type Edge struct {
	From, To int
	Back     bool
	Path     []Point
}

// The distances of the drawing.
const (
	layerGap = 24 // between layers
	boxGap   = 20 // between neighbours in a layer
	laneSize = 4  // the width of an edge that passes through a layer
	margin   = 12 // inside a group
	heading  = 34 // at the top of a group, for its title
)

// Arrange places the boxes and routes the edges.
func Arrange(boxes []Box, edges []Edge) {
	d := newDrawing(boxes)
	routes := make([][]*link, len(edges))
	for i, e := range edges {
		routes[i] = d.connect(e.From, e.To, e.Back)
	}
	for i, group := range slices.Backward(d.groups) {
		if group != nil {
			w, h := group.arrange()
			d.items[i].w, d.items[i].h = max(w, boxes[i].W), h
			group.left = (d.items[i].w - w) / 2
		}
	}
	for i := range boxes {
		box, it := &boxes[i], &d.items[i]
		box.X, box.Y, box.W, box.H = 0, 0, it.w, it.h
		if i != Root {
			origin := d.groups[box.Parent].origin
			box.X, box.Y = origin.X+it.x-it.w/2, origin.Y+it.y
		}
		if group := d.groups[i]; group != nil {
			group.origin = Point{box.X + group.left, box.Y}
		}
	}
	for i, route := range routes {
		for _, l := range route {
			edges[i].Path = l.trace(edges[i].Path)
		}
	}
}

// drawing holds, by box, its item in its parent, its depth, and for a group its contents.
type drawing struct {
	boxes  []Box
	items  []item
	depth  []int
	groups []*group
}

func newDrawing(boxes []Box) *drawing {
	n := len(boxes)
	d := &drawing{boxes: boxes, items: make([]item, n), depth: make([]int, n), groups: make([]*group, n)}
	for i := Root + 1; i < n; i++ {
		box := boxes[i]
		if d.groups[box.Parent] == nil {
			d.groups[box.Parent] = &group{}
		}
		d.items[i] = item{w: box.W, h: box.H}
		d.depth[i] = d.depth[box.Parent] + 1
		d.groups[box.Parent].items = append(d.groups[box.Parent].items, &d.items[i])
	}
	return d
}

// connect splits an edge into one link for each group that it runs through, in order.
func (d *drawing) connect(from, to int, back bool) []*link {
	var out, in []*link
	tail, head := end{item: &d.items[from]}, end{item: &d.items[to]}
	for d.boxes[from].Parent != d.boxes[to].Parent {
		if d.depth[from] >= d.depth[to] {
			from = d.boxes[from].Parent
			group, port := d.groups[from], &item{w: laneSize}
			group.exits = append(group.exits, port)
			out = append(out, group.link(tail, end{item: port}))
			tail = end{item: &d.items[from], inner: group, port: port}
		} else {
			to = d.boxes[to].Parent
			group, port := d.groups[to], &item{w: laneSize}
			group.entries = append(group.entries, port)
			in = append(in, group.link(end{item: port}, head))
			head = end{item: &d.items[to], inner: group, port: port}
		}
	}
	out = append(out, d.groups[d.boxes[from].Parent].link(tail, head))
	out[len(out)-1].detour = back
	slices.Reverse(in)
	return append(out, in...)
}
