package kattis

import (
	"math/rand/v2"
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
		`a! ![b](c_d.png "e") ![](<f g>)`:       `a! \includegraphics[width=0.6\textwidth]{C_D.PNG} \includegraphics[width=0.6\textwidth]{F G}`,

		// What Markdown would take for markup in plain text.
		"a\n\n      b_1 _c_ __d__":     `a b\_1 \_c\_ \_\_d\_\_`,
		"<b> [a](b)\n> 0\n===":         `\textless{}b\textgreater{} {[}a{]}(b) \textgreater{} 0 ===`,
		"[x]: y\n\n<div>\n% z":         `{[}x{]}: y \textless{}div\textgreater{} \% z`,
		"###\n# . #\n\n* * *\n\n~~~":   `\#\#\# \# . \# * * * ` + strings.Repeat(`\textasciitilde{}`, 3),
		"'*' or '*', /\\\nx":           `'*' or '*', /\textbackslash{} x`,
		"up to\n100. Then\n\n3. c":     `up to 100. Then \begin{enumerate} \item[3.] c \end{enumerate}`,
		"|a|\n|-|\n|1|%2|":             `\begin{tabular}{|l|} \hline a\\ \hline 1\textbar{}\%2\\ \hline \end{tabular}`,
		"&#92;input&#123;x&#125; &lt;": `\textbackslash{}input\{x\} \textless{}`,
		"- $a ≤\n  b$ é $c$":           `\begin{itemize} \item{} $a \le b$ é $c$ \end{itemize}`,
		"- - - - - a":                  strings.Repeat(`\begin{itemize} \item{} `, 4) + `\item{} a` + strings.Repeat(` \end{itemize}`, 4),
	} {
		if got := strings.Join(strings.Fields(fromMarkdown(text, strings.ToUpper)), " "); got != want {
			t.Errorf("%q:\ngot  %s\nwant %s", text, got, want)
		}
	}
}

// Whatever markup surrounds a word, it is shown, and a command outside a formula does not run.
func TestTextStaysText(t *testing.T) {
	pieces := []string{
		"Q", "Q", `\Q`, " ", "    ", "\t", "\n", "\n", "\n\n", "- ", "* ", "2. ", "# ", "#", "*", "**", "`", "|", "|-|\n",
		"_", "[", "]", "<", ">", "{", "}", "%", "&", `\`, "é",
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		var text strings.Builder
		for range 1 + random.IntN(25) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if strings.Contains(text.String(), "```") || strings.Contains(text.String(), `\[`) {
			continue // verbatim or a formula
		}
		got := fromMarkdown(text.String(), nil)
		if strings.Count(got, "Q") != strings.Count(text.String(), "Q") || strings.Contains(got, `\Q`) {
			t.Fatalf("%q became %q", text.String(), got)
		}
	}
}
