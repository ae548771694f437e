package statement

import (
	"strings"
	"testing"
)

func TestCut(t *testing.T) {
	for text, want := range map[string]Outline{
		"# Sum\nAdd $a$.\n## Constraints\n$a<9$\n## Input\nOne line.\n## Output\nIt.\n## Sample Input\n1\n## Note\nEasy.": {
			Title: "Sum", Head: "Add $a$. ## Input One line.", Tail: "## Output It. ## Note Easy.", HasInput: true,
			Constraints: "## Constraints\n\n$a<9$\n\n",
		},
		"A. Sum\n\nAdd them.\n\nOutput\nIt.": {Title: "A. Sum", Head: "Add them.", Tail: "## Output It."},
		"Add them.\n\nThen stop.":            {Head: "Add them. Then stop."},
		`\problemname{Sum} \section*{Input}` + "\n" + `One line. \section*{Output} It.`: {
			LaTeX: true, Title: "Sum", Head: `\problemname{Sum} \section*{Input} One line.`, Tail: `\section*{Output} It.`, HasInput: true,
		},
	} {
		got := Cut(text)
		got.Head, got.Tail = strings.Join(strings.Fields(got.Head), " "), strings.Join(strings.Fields(got.Tail), " ")
		if got.inputAt = 0; got != want {
			t.Errorf("%q:\ngot  %+v\nwant %+v", text, got, want)
		}
	}
}
