package llm

import (
	"errors"
	"strings"
	"unicode"
)

// A secret is a server's key.
type secret string

const (
	// minSecret is the shortest text taken for a key or a piece of one. Local
	// servers are given words such as "none", which a reply may well contain.
	minSecret = 8
	hidden    = "[key]"
)

func newSecret(key string) (secret, error) {
	key = strings.TrimSpace(key)
	if strings.ContainsFunc(key, unicode.IsControl) {
		return "", errors.New("the model's key holds a line break or another control character")
	}
	return secret(key), nil
}

// hide returns a reply without the key.
func (s secret) hide(reply string) string {
	if len(s) < minSecret {
		return reply
	}
	return strings.ReplaceAll(reply, string(s), hidden)
}

// quote returns a server's message as one short line without the key. Pieces of
// the key go too, since the server may have shortened or escaped it.
func (s secret) quote(message string) string {
	piece := min(len(s), minSecret)
	var b strings.Builder
	for message != "" && b.Len() <= maxQuoted {
		n := 0
		for n < len(message) && strings.Contains(string(s), message[:n+1]) {
			n++
		}
		if n > 0 && n >= piece {
			b.WriteString(hidden)
		} else {
			n = 1
			b.WriteByte(message[0])
		}
		message = message[n:]
	}
	return OneLine(b.String() + strings.Repeat(".", min(len(message), 3)))
}
