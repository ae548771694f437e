//go:build !amd64 || purego

package register

const formatsVectors = false

func formatVector([]byte, []int64, []byte) (start int, ok bool) { return 0, false }
