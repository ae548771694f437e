//go:build !purego

package register

import "golang.org/x/sys/cpu"

var formatsVectors = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

// formatVector writes cells, each with its separator, so that they end where text
// does, and returns where they start. It goes backwards, four at a time, since digits
// come out aligned on the right. The cells must be a multiple of four, and text must have
// MostPerInteger bytes for each. The result is of no use unless all are within 32 bits.
//
//go:noescape
func formatVector(text []byte, cells []int64, separators []byte) (start int, ok bool)

// formatVectorCells is the same for cells that each have the form which forms gives, as a position from first.
//
//go:noescape
func formatVectorCells(text []byte, cells []int64, forms []uint8, first *cellForm) (start int, ok bool)
