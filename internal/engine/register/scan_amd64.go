//go:build !purego

package register

import "golang.org/x/sys/cpu"

var scansVectors = cpu.X86.HasSSE41

// scanVector is scanNumbers for numbers of up to 16 digits, each followed by
// the next of separators, which are spaces and newlines. It finds the
// separators of 64 bytes at once, so that no number waits for the one before
// it. at must be at least 16, and starts as long as values.
//
//go:noescape
func scanVector(text []byte, at int, separators []byte, values []int64, starts []int32) int
