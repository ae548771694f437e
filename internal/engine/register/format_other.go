//go:build !amd64 || purego

package register

const formatsVectors = false

func formatVector([]byte, []int64, []byte) (start int, ok bool) { return 0, false }

func formatVectorCells([]byte, []int64, []uint8, *cellForm) (start int, ok bool) { return 0, false }
