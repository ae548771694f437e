// Package textfile reads text as editors and shells really save it.
package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ErrBinary reports data that is not text at all.
var ErrBinary = errors.New("this is a binary file, not text")

// A File is a decoded text, and the path that messages name it by.
type File struct{ Path, Text string }

// Decode returns data as UTF-8 with "\n" line ends and no byte order mark.
// It reads UTF-8, and UTF-16 in either byte order. Any other encoding is an
// error that names the line, since a guess could change a symbol silently.
func Decode(data []byte) (string, error) {
	text := string(data)
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return "", errors.New("this UTF-16 file is cut short; save it as UTF-8")
		}
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
	}
	if strings.IndexByte(text, 0) >= 0 {
		return "", ErrBinary
	}
	text = strings.TrimLeft(text, "\ufeff")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	if utf8.ValidString(text) {
		return text, nil
	}
	line := 1
	for row := range strings.Lines(text) {
		if !utf8.ValidString(row) {
			break
		}
		line++
	}
	return "", fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", line)
}

// utf16Order recognises UTF-16 by its mark, or by two ASCII characters at its start.
func utf16Order(data []byte) binary.ByteOrder {
	unmarked := func(high int) bool {
		return len(data) >= 4 && len(data)%2 == 0 && data[high] == 0 && data[high+2] == 0 && data[1-high] != 0 && data[3-high] != 0
	}
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), unmarked(1):
		return binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), unmarked(0):
		return binary.BigEndian
	}
	return nil
}
