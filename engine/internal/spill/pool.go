// Package spill shares a run's memory among its operators, and keeps on disk what does not fit.
//
// Memory is held in two ways. A Reservation covers what an operator must have at hand, such as a hash table. It is asked
// for first, and may be refused. A Buffer holds batches that wait to be read. It is never refused, because the Pool
// writes the oldest batches of all buffers to its file whenever it needs room. That is the only way to the disk: an
// operator whose reservation is refused puts rows into buffers, as the runs of a Sorter or as Partitions by key.
package spill

import (
	"container/list"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/dagc/dagc/internal/display"
)

// Pool is the memory of one run.
type Pool struct {
	limit int64
	// fail ends the run. It does not return.
	fail func(error)
	file file

	mutex sync.Mutex
	// reserved and buffered are the bytes in reservations and in resident pages.
	reserved, buffered int64
	peak               int64
	// reservations counts those that are not empty.
	reservations int64
	resident     list.List // of *page, the oldest first
}

// NewPool returns a pool of so many bytes, which spills to a file in a folder. If the disk fails it calls fail,
// which must not return.
func NewPool(limit int64, dir string, fail func(error)) *Pool {
	return &Pool{limit: limit, fail: fail, file: file{dir: dir}}
}

// Close removes what was spilled.
func (p *Pool) Close() { p.file.close() }

// Held returns the bytes that are held now, and the most that have been.
func (p *Pool) Held() (now, peak int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.reserved + p.buffered, p.peak
}

// makeRoom writes pages to the file until the pool is within its limit, or has none left.
func (p *Pool) makeRoom() {
	for page := p.victim(); page != nil; page = p.victim() {
		page.evict()
	}
}

func (p *Pool) victim() *page {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.reserved+p.buffered <= p.limit || p.resident.Len() == 0 {
		p.peak = max(p.peak, p.reserved+p.buffered)
		return nil
	}
	oldest, _ := p.resident.Front().Value.(*page)
	oldest.unlist()
	return oldest
}

// grants decides whether a reservation may grow. It may take two thirds of what the others leave, so that the first
// to ask does not starve the rest. And each may have a small share whatever the others hold, so that it makes progress.
func (p *Pool) grants(held, wanted int64) bool {
	const smallShare = 16
	return wanted <= (p.limit-p.reserved+held)/3*2 || wanted <= p.limit/smallShare/(p.reservations+1)
}

// Usage is what some holders have used together.
type Usage struct {
	held, peak int64 // under the pool's mutex
	spilled    atomic.Int64
}

func (u *Usage) add(bytes int64) {
	u.held += bytes
	u.peak = max(u.peak, u.held)
}

// Peak is the most bytes that they held in memory. It is for after the run.
func (u *Usage) Peak() int64 { return u.peak }

// Spilled is the bytes of theirs that were written to disk.
func (u *Usage) Spilled() int64 { return u.spilled.Load() }

// Holder owns reservations and buffers that end together, such as those of one task.
type Holder struct {
	pool  *Pool
	usage *Usage
	// Both sets are under the pool's mutex.
	reservations map[*Reservation]struct{}
	pages        map[*page]struct{}
}

// NewHolder returns one that counts towards a usage.
func (p *Pool) NewHolder(usage *Usage) *Holder { return &Holder{pool: p, usage: usage} }

// Release frees all that the holder still has. Nobody may be using it.
func (h *Holder) Release() {
	for r := range h.reservations {
		r.Release()
	}
	h.pool.mutex.Lock()
	pages := h.pages
	h.pages = nil
	h.pool.mutex.Unlock()
	for page := range pages {
		page.free()
	}
}

func include[T comparable](set *map[T]struct{}, member T) {
	if *set == nil {
		*set = map[T]struct{}{}
	}
	(*set)[member] = struct{}{}
}

// Reservation is memory that cannot be taken away.
type Reservation struct {
	holder *Holder
	bytes  int64
}

// NewReservation returns an empty one.
func (h *Holder) NewReservation() *Reservation { return &Reservation{holder: h} }

// Resize asks to hold so many bytes from now on, and reports whether that is granted. If not, nothing changes.
func (r *Reservation) Resize(bytes int64) bool { return r.resize(bytes, false) }

// Take holds so many bytes without asking. It is for the little that an operator needs to make any progress.
func (r *Reservation) Take(bytes int64) { r.resize(bytes, true) }

// Insist holds so many bytes of something that cannot spill. It fails if they alone are well past the limit.
func (r *Reservation) Insist(bytes int64, what string) error {
	const leeway = 32 << 20
	if limit := r.holder.pool.limit; bytes-leeway > limit {
		return fmt.Errorf("out of memory: it must hold %s at once for %s, and the run may hold %s; raise --memory",
			display.Bytes(float64(bytes)), what, display.Bytes(float64(limit)))
	}
	r.Take(bytes)
	return nil
}

// Release gives all of it back.
func (r *Reservation) Release() { r.resize(0, true) }

func (r *Reservation) resize(bytes int64, unasked bool) bool {
	h, p, growth := r.holder, r.holder.pool, bytes-r.bytes
	if growth == 0 {
		return true
	}
	p.mutex.Lock()
	granted := unasked || growth < 0 || p.grants(r.bytes, bytes)
	if granted {
		if r.bytes == 0 {
			p.reservations++
			include(&h.reservations, r)
		} else if bytes == 0 {
			p.reservations--
			delete(h.reservations, r)
		}
		r.bytes, p.reserved = bytes, p.reserved+growth
		h.usage.add(growth)
	}
	p.mutex.Unlock()
	if granted && growth > 0 {
		p.makeRoom()
	}
	return granted
}
