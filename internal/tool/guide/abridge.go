package guide

import (
	"bytes"
	"crypto/sha256"
)

// A short input may have a long answer, and a search keeps thousands of candidates. So once their round is over,
// a long output gives way to a digest, which still tells whether two are the same.

const mostWholeOutput = 4 << 10

func (s *Search) abridgeLatest() {
	for _, c := range s.latest {
		if len(c.Output) > mostWholeOutput {
			c.Output, c.isAbridged = digestOfWords(c.Output), true
		}
	}
}

func digestOfWords(output []byte) []byte {
	words := make([]byte, 0, len(output)+1)
	for word := range bytes.FieldsSeq(output) {
		words = append(append(words, word...), ' ')
	}
	digest := sha256.Sum256(words)
	return digest[:]
}
