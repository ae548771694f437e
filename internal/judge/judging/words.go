package judging

import (
	"os/exec"
	"runtime"
	"strings"

	"github.com/mattn/go-shellwords"
)

// Words splits a compiler's command or flags as a shell would, but keeps Windows paths whole.
func Words(text string) ([]string, error) {
	if _, err := exec.LookPath(text); err == nil {
		return []string{text}, nil // such as one in Program Files, which needs no quotes then
	}
	escapable := " \t\\\"'`$&|;<>()*?#"
	if runtime.GOOS == "windows" {
		escapable = ""
	}
	// Any other backslash goes through the parser as a NUL, which no argument can hold.
	masked := []byte(text)
	for i := 0; i < len(masked); i++ {
		switch {
		case masked[i] != '\\':
		case i+1 < len(masked) && strings.IndexByte(escapable, masked[i+1]) >= 0:
			i++
		default:
			masked[i] = 0
		}
	}
	words, err := shellwords.Parse(string(masked))
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "\x00", `\`)
	}
	return words, err
}
