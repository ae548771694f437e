package generate

import "os"

// markStream names an alternate data stream of NTFS.
const markStream = ":ccfg.crc32c"

func setMark(path string, mark []byte) { _ = os.WriteFile(path+markStream, mark, 0o666) }

func getMark(path string) []byte {
	mark, _ := os.ReadFile(path + markStream)
	return mark
}
