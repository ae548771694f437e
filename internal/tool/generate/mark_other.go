//go:build !linux && !darwin && !windows

package generate

func setMark(string, []byte) {}

func getMark(string) []byte { return nil }
