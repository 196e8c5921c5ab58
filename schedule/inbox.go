package schedule

import (
	"context"
	"sync"
	"time"
)

// Inbox is the Clock of a real cluster: goroutines post events to it, and it waits in real time.
type Inbox struct {
	ctx    context.Context
	posted chan struct{}
	mutex  sync.Mutex
	events []Event
}

// NewInbox returns an inbox whose Wait fails, with the context's cause, once the context is done.
func NewInbox(ctx context.Context) *Inbox { return &Inbox{ctx: ctx, posted: make(chan struct{}, 1)} }

// Post reports an event, from any goroutine. It never blocks.
func (in *Inbox) Post(event Event) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.events = append(in.events, event)
	if len(in.events) == 1 {
		select {
		case in.posted <- struct{}{}:
		default:
		}
	}
}

// Wait implements Clock.
func (in *Inbox) Wait(limit time.Duration) ([]Event, error) {
	select {
	case <-in.posted:
	case <-time.After(limit):
	case <-in.ctx.Done():
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	events := in.events
	in.events = nil
	return events, context.Cause(in.ctx)
}
