package llm

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
)

// A cache is a folder with a file for each reply. Prompts are kept only as
// hashes. The empty name is a cache that keeps nothing.
type cache string

func cacheKey(identity string, r Request) string {
	h := sha256.New()
	fmt.Fprintf(h, "%q %d %q", identity, r.Candidate, r.Messages)
	return hex.EncodeToString(h.Sum(nil))
}

func (c cache) get(key string) (string, bool) {
	if c == "" {
		return "", false
	}
	reply, err := os.ReadFile(filepath.Join(string(c), key))
	return string(reply), err == nil && len(reply) > 0
}

func (c cache) put(key, reply string) error {
	if c == "" {
		return nil
	}
	// Replies give away problems that may not be public yet.
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(string(c), key), []byte(reply), true)
}
