//go:build linux || darwin

package generate

import "golang.org/x/sys/unix"

const markAttribute = "user.ccfg.crc32c"

func setMark(path string, mark []byte) { _ = unix.Setxattr(path, markAttribute, mark, 0) }

func getMark(path string) []byte {
	mark := make([]byte, 16)
	size, err := unix.Getxattr(path, markAttribute, mark)
	if err != nil {
		return nil
	}
	return mark[:size]
}
