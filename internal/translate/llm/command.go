package llm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
)

// command is a model behind a shell command that reads a prompt and prints a reply.
type command struct{ line, model string }

// identity covers the files that the command names, so that editing a script
// does not leave its old replies in force.
func (c command) identity(context.Context) (string, error) {
	dir, _ := os.Getwd() // without it, the cache is only shared more widely
	identity := fmt.Sprintf("command %q %q %q", c.line, c.model, dir)
	for word := range strings.FieldsSeq(c.line) {
		if info, err := os.Stat(strings.Trim(word, `"';<`)); err == nil && info.Mode().IsRegular() {
			identity += fmt.Sprintf(" %d %d", info.Size(), info.ModTime().UnixNano())
		}
	}
	return identity, nil
}

func (c command) complete(ctx context.Context, r Request) (completion, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &cappedText{full: stop}, &cappedText{full: func() {}}
	cmd := process.Command(process.Shell(c.line))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(r.String()), stdout, stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, KeyVariable+"=") })
	cmd.Env = append(cmd.Env, "CCFG_LLM_CANDIDATE="+strconv.Itoa(r.Candidate),
		"CCFG_LLM_MODEL="+cmp.Or(c.model, os.Getenv("CCFG_LLM_MODEL")))
	err := process.Run(ctx, cmd)
	if stdout.overflowed {
		return completion{cutOff: true}, nil
	}
	if err != nil {
		complaint := stderr.text.String()
		if complaint = OneLine(complaint[max(0, len(complaint)-maxQuoted):]); complaint != "" {
			complaint = ": " + complaint
		}
		return completion{}, fmt.Errorf("the model's command failed: %w%s", err, complaint)
	}
	return completion{text: stdout.text.String()}, nil
}

// cappedText keeps up to maxReplyBytes, and calls full when more arrives.
type cappedText struct {
	text       strings.Builder
	overflowed bool
	full       func()
}

func (c *cappedText) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxReplyBytes {
		c.overflowed = true
		c.full()
		return len(p), nil
	}
	return c.text.Write(p)
}
