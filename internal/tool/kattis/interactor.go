package kattis

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/judge/compare"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// In a package the interactor is the output validator, which the judge connects to the submission.

// interactorAdapter is completed by the command that runs a testlib interactor. It decides as package compare does.
const interactorAdapter = `"$@" "$input" "$feedback/interactor_output" "$answer" 2> "$feedback/judgemessage.txt"
code=$? message=$feedback/judgemessage.txt
[ $code != 0 ] && grep -q -e '^Traceback (most recent call last):' -e ": can't open file " "$message" && exit 1
grep -q '^partially correct (' "$message" && exit 43
case $code in
    0) ;;
    1 | 2) exit 43 ;;
    7) awk '$1 == "points" { full = $2 >= 1; exit } END { exit !full }' "$message" || exit 43 ;;
    *) exit 1 ;;
esac
`

const interactorTitle = "# Calls a testlib interactor as an output validator."

// adapter returns the script that makes testlib's programs an output validator. Either command may be "".
func adapter(interactor, checker string) string {
	title, body := adapterTitle, ""
	if interactor != "" {
		title, body = interactorTitle, strings.Replace(interactorAdapter, `"$@"`, interactor, 1)
	}
	switch {
	case checker == "":
		body += "exit 42\n"
	case interactor != "":
		body += "# The checker judges what the interactor wrote.\n" +
			`touch "$feedback/interactor_output"; exec < "$feedback/interactor_output" > /dev/null` + "\n"
		fallthrough
	default:
		body += fmt.Sprintf(checkerAdapter, checker)
	}
	return "#!/bin/sh\n" + title + "\n" + `here=$(dirname "$0")` + "\ninput=$1 answer=$2 feedback=$3\n\n" + body
}

// converse makes the package's copies of the solutions talk to its copy of the interactor.
func (c *copies) converse(interactor *runner.Program) {
	i := &compare.Interactor{
		Open:     func(context.Context) (*runner.Program, error) { return interactor, nil },
		Protocol: c.comparer.Protocol, Flags: c.comparer.KattisFlags(), HasChecker: c.comparer.Checker != nil,
	}
	for k, p := range c.solutions {
		if p != nil {
			c.solutions[k] = p.WithInteractor(i)
		}
	}
	for k, w := range c.wrong {
		c.wrong[k].program = w.program.WithInteractor(i)
	}
}

// writeDialogue gives a sample the file that a statement shows in place of its input, which is the
// interactor's secret. It is the one beside the setter's sample, or else the first solution's dialogue.
func (e *exporter) writeDialogue(t test, dialogue []byte) error {
	const extension = ".interaction"
	own, err := os.ReadFile(strings.TrimSuffix(t.origin, filepath.Ext(t.origin)) + extension)
	if err == nil && t.kind == givenSample {
		dialogue = unixText(own)
	} else if bytes.Contains(dialogue, []byte("\n"+runner.Gap+"\n")) {
		return fmt.Errorf("the dialogue on %s is too long for a sample; give a shorter one", t.origin)
	}
	files := map[string][]byte{extension: dialogue}
	if e.Format == V2025 {
		// Or the secret would be offered for download.
		files[".in.download"], files[".ans.download"] = linesOf(dialogue, "<"), linesOf(dialogue, ">")
	}
	for suffix, data := range files {
		if name := t.name + suffix; e.update.Theirs(name) {
			e.update.Keep(name)
		} else if err := e.update.Write(name, data); err != nil {
			return err
		}
	}
	return nil
}

// linesOf returns what one side says in a dialogue.
func linesOf(dialogue []byte, mark string) (said []byte) {
	for line := range bytes.Lines(dialogue) {
		if text, isOwn := bytes.CutPrefix(line, []byte(mark)); isOwn {
			said = append(said, text...)
		}
	}
	return said
}
