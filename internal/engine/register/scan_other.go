//go:build !amd64 || purego

package register

const scansVectors = false

func scanVector([]byte, int, []byte, []int64, []int32) int { return 0 }
