//go:build !linux

package runner

import (
	"os"
	"time"
)

func wallCap(limit time.Duration) time.Duration { return 3*limit + time.Second }

func childPeak(state *os.ProcessState) int64 { return PeakMemory(state) }

func (snapshot) onPipe() bool { return false }

func scratchFile() (*os.File, func(), error) { return tempFile() }
