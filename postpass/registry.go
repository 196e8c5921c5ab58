package postpass

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/dagc/dagc/plan/physical"
)

// A PostPass prepares a finished plan for a runtime. The plan is verified after it.
//
// It may change the plan's nodes and channels. Their operators belong to the program too, so it
// replaces one with a changed copy.
type PostPass func(*physical.OptimizedPlan) error

// DefaultName names the pass of a program that names none.
const DefaultName = "default"

var registry = struct {
	sync.RWMutex
	passes map[string]PostPass
}{passes: map[string]PostPass{DefaultName: Default}}

// Register makes a pass available to programs as `post_pass: name`. It panics if the name is taken.
func Register(name string, pass PostPass) {
	registry.Lock()
	defer registry.Unlock()
	if registry.passes[name] != nil {
		panic(fmt.Sprintf("postpass: %q is registered twice", name))
	}
	registry.passes[name] = pass
}

// Lookup returns the pass with a name, or nil.
func Lookup(name string) PostPass {
	registry.RLock()
	defer registry.RUnlock()
	return registry.passes[name]
}

// Names lists the registered passes.
func Names() []string {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Sorted(maps.Keys(registry.passes))
}
