package llm

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCode(t *testing.T) {
	for _, tc := range []struct {
		reply, want string
		err         error
	}{
		{reply: "\nx = 1", want: "x = 1\n"},
		{reply: "Sure:\r\n```Python\r\nx = 1\r\n```\r\nEnjoy!", want: "x = 1\n"},
		{reply: "```python\nfirst draft\n```\n```python\nx = 1\n```\n```text\nsome long output\n```", want: "x = 1\n"},
		{reply: "```\nx = 1\n```\nprints\n```\n1\n```", want: "x = 1\n"},
		{reply: "1. Run\n   ~~~python\n   if x:\n     y\n   ~~~", want: "if x:\n  y\n"},
		{reply: "````python\n```\n````", want: "```\n"},
		{reply: "```python\nx = 1\n```\nBetter:\n```python\nx =", err: ErrCutOff},
		{reply: "```python\n```", err: ErrEmpty},
	} {
		if got, err := Code(tc.reply, "python"); got != tc.want || !errors.Is(err, tc.err) {
			t.Errorf("%q: got %q, %v", tc.reply, got, err)
		}
	}
}

func TestNoTextLeavesItsFence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"`", "```", "~~~", "\n", " ", "a"})).Draw(t, "text"), "") + "\n"
		blocks, err := Blocks(Fence("text", text))
		if err != nil || len(blocks) != 1 || blocks[0] != (Block{"text", text}) {
			t.Fatalf("got %q, %v", blocks, err)
		}
	})
}

func TestOneLine(t *testing.T) {
	if got := OneLine(" a\n\x1b[2Jb\u202e\tc "); got != "a [2Jb c" {
		t.Errorf("got %q", got)
	}
}

func TestReasoningIsStripped(t *testing.T) {
	for reply, want := range map[string]string{
		"<think>a</think>\n\nx":                    "x",
		"a draft\n```\ny\n```</think>```\nx\n```":  "```\nx\n```",
		"<think>a</think><think>b</think>x":        "x",
		"Thinking...\na\n...done thinking.\n\nx\n": "x\n",
		"[THINK]a[/THINK]x":                        "x",
		`print("</think>")`:                        `print("</think>")`,
		"a</think>\nprint('</think>')":             "print('</think>')",
		"Thinking... is hard":                      "Thinking... is hard",
		"Thinking...\nand so on\n":                 "",
		" <think>and so on":                        "",
	} {
		if got, finished := withoutThinking(reply); got != want || finished != (want != "") {
			t.Errorf("%q: got %q, %v", reply, got, finished)
		}
	}
}
