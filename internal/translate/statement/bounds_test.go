package statement

import (
	"strings"
	"testing"
)

func TestWithoutBounds(t *testing.T) {
	for text, want := range map[string]string{
		`One integer $n$ ($1 \le n \le 2 \cdot 10^5$), the stalls.`:          `One integer $n$, the stalls.`,
		`Then $n$ and $k$ $(1 \leq n \leq 9, k < n)$.`:                       `Then $n$ and $k$.`,
		"Then n (1 <= n <= 100) and k (1 ≤ k ≤ min(n, 7)) — the sizes.":      "Then n and k — the sizes.",
		`An integer $1 \le n \le 100$, the stalls.`:                          `An integer $n$, the stalls.`,
		`Then $n$ integers between $1$ and $10^9$, the prices.`:              `Then $n$ integers, the prices.`,
		`Then $n$ and $k$, where $1 \le n \le 9$ and $k \ge 2$. Then a row.`: `Then $n$ and $k$. Then a row.`,
		`A word (of at most 100 letters).`:                                   `A word.`,
		`A row. The sum of $n$ does not exceed $10^5$. A last line.`:         `A row. A last line.`,
		"A row.\n\n- $1 \\le n \\le 9$\n- $k$ is even\n":                     "A row. - $k$ is even",
		`The line has an integer $N \ge 1$, the size.`:                       `The line has an integer $N$, the size.`,
		`Each line has a name of at most $100$ characters.`:                  `Each line has a name.`,
		`Each day between $1$ and $k$ has a contest.`:                        `Each day between $1$ and $k$ has a contest.`,
		// These mean something else, or the grammar does not state them.
		`If $k > 0$, it is a deposit (see the note).`: `If $k > 0$, it is a deposit (see the note).`,
		`The answer is at most $10^9$.`:               `The answer is at most $10^9$.`,
		`The answer is an integer between 1 and 100.`: `The answer is an integer between 1 and 100.`,
		`The depth is at most 20.`:                    `The depth is at most 20.`,
		`A point $(n, k)$, where $n$ is its row.`:     `A point $(n, k)$, where $n$ is its row.`,
		"```\nn (1 <= n)\n```":                        "``` n (1 <= n) ```",
	} {
		o, _ := Cut("A story (n <= 5).\n## Input\n" + text + "\n## Output\nIt.").WithoutBounds([]string{"n", "k", "10", "100"})
		if got := strings.Join(strings.Fields(o.Head), " "); got != "A story (n <= 5). ## Input "+want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestWithoutBoundsKeepsLaTeXWhole(t *testing.T) {
	o, doubts := Cut(`\problemname{Sum}
\section*{Input}
A line with \(n\).
\begin{itemize}
\item $1 \le n \le 9$
\item $n \ge 3$.
\end{itemize}
\section*{Output} It.
\section*{Constraints} $n \le 9$
\section*{Scoring} $n \le 5$`).WithoutBounds([]string{"n"})
	const want = `\problemname{Sum} \section*{Input} A line with \(n\). \section*{Output} It. \section*{Scoring} $n \le 5$`
	if got := strings.Join(strings.Fields(o.Head+o.Tail), " "); got != want || len(doubts.Dropped) != 2 {
		t.Errorf("got %s, and dropped %q", got, doubts.Dropped)
	}
	if !StatesSubtasks(o.Tail) || StatesSubtasks(`\section*{Scoring} All or nothing.`) {
		t.Error("a section on scoring states subtasks only if it has bounds")
	}
}
