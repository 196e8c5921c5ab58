package window

import (
	"slices"
	"sort"

	"github.com/dagc/dagc/engine/internal/aggregate"
	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// aggregator computes an aggregate for the frames of a segment's rows.
type aggregator struct {
	*segment
	call expr.Aggregate
	// wholeBatches holds the partial result of each batch of the segment that some frame has covered.
	wholeBatches map[int]*column.Batch
	slider       *slider
	// last is the result for the last frame, which the next batch may well share.
	last      column.Vector
	lastFrame [2]int
}

func (s *segment) aggregator(a expr.Aggregate, frames framer) call {
	result := expr.NewColumn(0, 0, a.Type())
	if a.Func == expr.Sum && a.Type() == field.Long { // so that no part of a sum overflows
		a.Args = []*expr.Expr{expr.NewCast(a.Args[0], field.HugeInt)}
		result = expr.NewCast(expr.NewColumn(0, 0, a.Type()), field.Long)
	}
	g := &aggregator{segment: s, call: a, wholeBatches: map[int]*column.Batch{}, lastFrame: [2]int{-1, -1}}
	return func(at *places) (column.Vector, error) {
		all, err := frames(at)
		if err != nil {
			return column.Vector{}, err
		}
		different, ids := all.compact()
		results, err := g.over(different)
		if err == nil {
			results, err = result.Eval(columnOf(results))
		}
		if err != nil {
			return column.Vector{}, err
		}
		return results.Gather(ids), nil
	}
}

// compact leaves out each span that repeats the one before it. It returns where each row's span is then.
func (s spans) compact() (different spans, ids []int32) {
	ids = make([]int32, len(s.from))
	for row := range ids {
		if row == 0 || s.from[row] != s.from[row-1] || s.to[row] != s.to[row-1] {
			different.from, different.to = append(different.from, s.from[row]), append(different.to, s.to[row])
		}
		ids[row] = int32(len(different.from) - 1)
	}
	return different, ids
}

// over returns the result for each frame.
func (g *aggregator) over(frames spans) (results column.Vector, err error) {
	last := len(frames.from) - 1
	lastFrame := [2]int{frames.from[last], frames.to[last]}
	switch {
	case last == 0 && lastFrame == g.lastFrame:
		return g.last, nil
	case slices.Equal(frames.from[1:], frames.to[:last]):
		results, err = first(g.fold(aggregate.Whole, append(slices.Clip(frames.from), frames.to[last])))
	case g.call.Combinable():
		results, err = g.byTree(frames)
	case slides(g.call):
		results, err = g.bySliding(frames)
	default:
		results, err = g.oneByOne(frames)
	}
	if err == nil {
		g.last, g.lastFrame = results.Slice(last, last+1), lastFrame
	}
	return results, err
}

func first(results *column.Batch, err error) (column.Vector, error) {
	if err != nil {
		return column.Vector{}, err
	}
	return results.Columns[0], nil
}

func (g *aggregator) newSet(step aggregate.Step) *aggregate.Set {
	return aggregate.New([]expr.Aggregate{g.call}, step, 0, g.memory)
}

func finish(set *aggregate.Set, groups int) (*column.Batch, error) {
	columns, err := set.Results(groups)
	return &column.Batch{Rows: groups, Columns: columns}, err
}

// fold aggregates the rows between each two of some rising positions.
func (g *aggregator) fold(step aggregate.Step, cuts []int) (*column.Batch, error) {
	set, pieces, piece := g.newSet(step), len(cuts)-1, int32(0)
	for start, rows := range g.Between(cuts[0], cuts[pieces]) {
		ids := make([]int32, rows.Rows)
		for row := range ids {
			for cuts[piece+1] <= start+row {
				piece++
			}
			ids[row] = piece
		}
		if err := set.Add(rows, ids, pieces); err != nil {
			return nil, err
		}
	}
	return finish(set, pieces)
}

func (g *aggregator) oneByOne(frames spans) (column.Vector, error) {
	results := column.Vector{Type: g.call.Type()}
	for i := range frames.from {
		result, err := first(g.fold(aggregate.Whole, []int{frames.from[i], frames.to[i]}))
		if err != nil {
			return results, err
		}
		results.Append(&result)
	}
	return results, nil
}

// byTree uses a segment tree. Its leaves are the partial results of the pieces between the ends of all frames, and each
// level above merges pairs of the one below. A frame takes at most two nodes from each level, one at either end.
func (g *aggregator) byTree(frames spans) (column.Vector, error) {
	cuts, starts := union(frames.from, frames.to), g.Starts()
	cuts = union(cuts, starts[sort.SearchInts(starts, cuts[0]):sort.SearchInts(starts, cuts[len(cuts)-1])])
	level, err := g.leaves(cuts)
	if err != nil {
		return column.Vector{}, err
	}
	type nodes struct {
		partials *column.Batch
		frames   []int32
	}
	var lefts, rights []nodes
	from, to := indexes(cuts, frames.from), indexes(cuts, frames.to)
	for open := batches.AllRows(len(from)); ; {
		open = slices.DeleteFunc(open, func(frame int32) bool { return from[frame] >= to[frame] })
		if len(open) == 0 {
			break
		}
		if len(lefts) > 0 {
			if level, err = g.mergePairs(level); err != nil {
				return column.Vector{}, err
			}
		}
		var left, right struct{ nodes, frames []int32 }
		for _, frame := range open {
			if from[frame]%2 == 1 {
				left.nodes, left.frames = append(left.nodes, from[frame]), append(left.frames, frame)
			}
			if to[frame]%2 == 1 {
				right.nodes, right.frames = append(right.nodes, to[frame]-1), append(right.frames, frame)
			}
			from[frame], to[frame] = (from[frame]+1)/2, to[frame]/2
		}
		lefts, rights = append(lefts, nodes{level.Gather(left.nodes), left.frames}), append(rights, nodes{level.Gather(right.nodes), right.frames})
	}
	slices.Reverse(rights) // Each frame then sees its nodes in the order of their rows.
	set := g.newSet(aggregate.Final)
	for _, n := range slices.Concat(lefts, rights) {
		if err := set.Add(n.partials, n.frames, len(from)); err != nil {
			return column.Vector{}, err
		}
	}
	return first(finish(set, len(from)))
}

// union returns the different positions in two lists, in order. The lists are nearly always sorted.
func union(a, b []int) []int {
	all := make([]int, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if b[0] < a[0] {
			a, b = b, a
		}
		all, a = append(all, a[0]), a[1:]
	}
	if all = append(append(all, a...), b...); !slices.IsSorted(all) {
		slices.Sort(all)
	}
	return slices.Compact(all)
}

// indexes finds positions among sorted cuts. Each lies close to the one before it.
func indexes(cuts, positions []int) []int32 {
	found, at := make([]int32, len(positions)), 0
	for i, position := range positions {
		for cuts[at] < position {
			at++
		}
		for cuts[at] > position {
			at--
		}
		found[i] = int32(at)
	}
	return found
}

func (g *aggregator) mergePairs(level *column.Batch) (*column.Batch, error) {
	set, ids, parents := g.newSet(aggregate.Intermediate), make([]int32, level.Rows), (level.Rows+1)/2
	for node := range ids {
		ids[node] = int32(node / 2)
	}
	if err := set.Add(level, ids, parents); err != nil {
		return nil, err
	}
	return finish(set, parents)
}

// leaves returns the partial results between cuts, which include the starts of batches. A batch that lies whole
// between two of them is read only once for all frames, so that wide frames cost no more than narrow ones.
func (g *aggregator) leaves(cuts []int) (*column.Batch, error) {
	leaves, err := finish(g.newSet(aggregate.Partial), 0)
	for batch := g.Index(cuts[0]); len(cuts) > 1 && err == nil; batch++ {
		pieces := min(sort.SearchInts(cuts, g.Starts()[batch+1]), len(cuts)-1)
		whole := cuts[0] == g.Starts()[batch] && cuts[1] == g.Starts()[batch+1]
		partials := g.wholeBatches[batch]
		if !whole || partials == nil {
			if partials, err = g.fold(aggregate.Partial, cuts[:pieces+1]); err != nil {
				break
			}
		}
		if whole {
			g.wholeBatches[batch] = partials
		}
		leaves.Append(partials)
		cuts = cuts[pieces:]
	}
	return leaves, err
}
