package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// printJSON writes a value as one line of standard output.
func printJSON(value any) error { return writeJSON(os.Stdout, value) }

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// note is the Log of the workflows: it writes a line of standard error.
func note(message string) { fmt.Fprintln(os.Stderr, message) }

// notePrintable is note for messages that quote a program's output.
func notePrintable(message string) { note(printable(message)) }

func warn(warnings []string) {
	for _, warning := range warnings {
		note("warning: " + warning)
	}
}

// What is shown of a text; the saved file and the JSON have all of it.
const shownLines, shownWidth = 20, 200

// writeOutput starts a long output just before the line where it parts from the other.
func writeOutput(w *strings.Builder, title string, output, other []byte) {
	same := 0
	for same < min(len(output), len(other)) && output[same] == other[same] {
		same++
	}
	if line := bytes.Count(output[:same], []byte("\n")); line >= shownLines {
		skipped := line - 2
		title, output = fmt.Sprintf("%s, from line %d", title, skipped+1), bytes.SplitN(output, []byte("\n"), skipped+1)[skipped]
	}
	writeBlock(w, title, output)
}

func writeDialogue(w *strings.Builder, dialogue []byte) {
	writeBlock(w, "Dialogue (> from the solution, < from the interactor)", runner.LastLines(dialogue, shownLines))
}

func writeBlock(w *strings.Builder, title string, text []byte) {
	fmt.Fprintf(w, "\n%s:\n", title)
	if len(text) == 0 {
		fmt.Fprintln(w, "    (nothing)")
	}
	for shown := 0; len(text) > 0; shown++ {
		if shown == shownLines {
			fmt.Fprintf(w, "    ... (%s more)\n", plural.Of(len(text), "byte"))
			return
		}
		var line []byte
		line, text, _ = bytes.Cut(text, []byte("\n"))
		if len(line) > shownWidth {
			line = fmt.Appendf(nil, "%s ... (%s more)", line[:shownWidth], plural.Of(len(line)-shownWidth, "byte"))
		}
		fmt.Fprintf(w, "    %s\n", printable(string(line)))
	}
}

// printable keeps a program's output from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
