//go:build unix && !linux

package runner

import "github.com/ccfg-lang/ccfg-go/internal/base/process"

// Without /proc a running process cannot be sampled cheaply. CPU time and memory
// are judged when it ends, and only the wall clock stops one that sleeps.
func inspect(*process.Group, int) snapshot { return snapshot{runnable: true} }
