package audit

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// readReply finds the verdict in the forms that models give it: the lines that
// were asked for, under any Markdown; a JSON object; or an opening yes or no.
// Anything less clear is Unknown.
func readReply(reply string) (Verdict, string) {
	var object struct {
		Plausible *bool
		Reason    string
	}
	if code, err := llm.Code(reply, "json"); err == nil && json.Unmarshal([]byte(code), &object) == nil && object.Plausible != nil {
		if *object.Plausible {
			return Plausible, object.Reason
		}
		return Suspect, object.Reason
	}

	verdict, reason := verdictOf(reply), ""
	for line := range strings.Lines(reply) {
		label, value, _ := strings.Cut(line, ":")
		switch strings.ToLower(strings.Trim(label, markup)) {
		case "verdict", "final verdict", "plausible":
			if strings.Contains(line, ":") {
				verdict = verdictOf(value)
			}
		case "reason":
			reason = strings.Trim(value, markup)
		}
	}
	if verdict == Unknown {
		return Unknown, "no verdict in the reply: " + reply
	}
	return verdict, cmp.Or(reason, reply)
}

const markup = "*_`#> \t\n"

// verdictOf reads a verdict that stands alone before the first punctuation, so
// that "no idea" and "plausible or implausible" are none.
func verdictOf(text string) Verdict {
	text = strings.TrimLeft(text, markup)
	if end := strings.IndexAny(text, ".,;:!(-–—\n"); end >= 0 {
		text = text[:end]
	}
	switch strings.ToLower(strings.Trim(text, markup)) {
	case "plausible", "yes", "true", "correct":
		return Plausible
	case "implausible", "not plausible", "no", "false", "incorrect", "wrong":
		return Suspect
	}
	return Unknown
}
