package kattis

import (
	"strings"
	"testing"
)

func TestFromMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		`$a_i * b_i$, $$$c$$$, \(d\) and $$e$$`: `$a_i * b_i$, $c$, $d$ and \[e\]`,
		"$a +\nb$":                              `$a + b$`,
		`5$ or 6$, 10% & \$1 \input{x}`:         `5\$ or 6\$, 10\% \& \$1 \textbackslash{}input\{x\}`,
		"**a $b$** *c* 2 * 3 * 4 a*b*c `$_$`":   `\textbf{a $b$} \emph{c} 2 * 3 * 4 a*b*c \texttt{\$\_\$}`,
		"## A_b\nn ≤ 5, $m≥k$":                  `\section*{A\_b} n \(\le\) 5, $m\ge k$`,
		"- a\n  b\n\n- c\n\nd":                  `\begin{itemize} \item{} a b \item{} c \end{itemize} d`,
		"1. a\n```\n# %\n```":                   `\begin{enumerate} \item{} a \end{enumerate} \begin{verbatim} # % \end{verbatim}`,
		"```\n\\end{verbatim}":                  `\begin{verbatim} \end {verbatim} \end{verbatim}`,
		"|a|b|\n|-|:-|\n|1|$2$|":                `\begin{tabular}{|l|l|} \hline a&b\\ \hline 1&$2$\\ \hline \end{tabular}`,
	} {
		if got := strings.Join(strings.Fields(fromMarkdown(text)), " "); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}
