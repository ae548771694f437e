package generate

import (
	"bytes"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"io"
	"os"
)

// A batch's folder holds only inputs, and shards on many machines fill it at once, so
// there is no list of what was written. Each file instead carries its own checksum as
// an attribute: its mark. Where that cannot be stored or is lost, the file counts as the user's.

// A CRC, unlike SHA-256, costs little beside drawing.
func newChecksum() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

func markOf(sum hash.Hash32) []byte { return hex.AppendEncode(nil, sum.Sum(nil)) }

// marking has save write a file with fill, and then marks it.
func marking(path string, fill filler, save func(filler) error) error {
	sum := newChecksum()
	err := save(func(w io.Writer) error { return fill(io.MultiWriter(w, sum)) })
	if err == nil {
		setMark(path, markOf(sum))
	}
	return err
}

// isMarked reports whether a batch wrote the file, and it was not edited since.
func isMarked(path string) bool {
	mark := getMark(path)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || mark == nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it was only read
	sum := newChecksum()
	_, err = io.Copy(sum, file)
	return err == nil && bytes.Equal(mark, markOf(sum))
}
