//go:build !linux

package runner

import (
	"os"
	"time"
)

// Without /proc a running process cannot be sampled cheaply. CPU time and memory
// are judged when it ends, and only the wall clock stops one that sleeps.
func inspect(int) snapshot { return snapshot{runnable: true} }

func wallCap(limit time.Duration) time.Duration { return 3*limit + time.Second }

func childPeak(state *os.ProcessState) int64 { return PeakMemory(state) }

func scratchFile() (*os.File, func(), error) { return tempFile() }
