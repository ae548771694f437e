package folder

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
)

// A Record lists the files that ccfg wrote, with the Digest of each.
type Record map[string]string

// Unknown stands for the digest of a file that may have been edited, for all that its record tells.
const Unknown = ""

// Digest returns the SHA-256 of data, in hexadecimal.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// DigestOf is Unknown for all but a regular file that can be read. Opening a named pipe would block.
func DigestOf(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Unknown
	}
	file, err := os.Open(path)
	if err != nil {
		return Unknown
	}
	defer file.Close() //nolint:errcheck // it was only read
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return Unknown
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// ParseRecord reads what String writes. A line with only a name has an Unknown digest.
func ParseRecord(text string) Record {
	r := Record{}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if digest, name, ok := strings.Cut(line, "  "); ok && len(digest) == 2*sha256.Size {
			r[name] = digest
		} else if line != "" {
			r[line] = Unknown
		}
	}
	return r
}

// String lists the files as sha256sum does.
func (r Record) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintln(&text, strings.TrimSpace(r[name]+"  "+name))
	}
	return text.String()
}

// Record returns the Earlier of the next update. A file of the user's does not
// become ccfg's because the same is staged: it may be the only copy of a source.
func (u *Update) Record() Record {
	r := Record{}
	for name, digest := range u.Earlier {
		if u.fates[name] == kept && exists(u.Path(name)) {
			r[name] = digest
		}
	}
	for name, file := range u.staged {
		if u.fates[name] != kept && (!u.Theirs(name) || !u.Holds(name, file.digest)) {
			r[name] = file.digest
		} else if digest, listed := u.Earlier[name]; listed {
			r[name] = digest
		}
	}
	return r
}
