package statement

import "testing"

func TestHowAnswersAreJudged(t *testing.T) {
	for _, c := range []struct {
		output    string
		several   bool
		tolerance float64
	}{
		{"Print one integer.", false, 0},
		{"Print the order. If there are multiple answers, print any of them.", true, 0},
		{"You may print the edges in any order.", true, 0},
		{"Any valid colouring will be accepted.", true, 0},
		{`Print "YES" or "NO". You can print each letter in any case (upper or lower).`, false, 0},
		{"If there are several answers, print the smallest.", false, 0},
		{"Its absolute or relative error must not exceed $10^{-6}$.", false, 1e-6},
		{"Any answer with an error of at most 1e-9 will be accepted.", false, 1e-9},
		{"The error must not exceed $5 \\cdot 10^{-7}$.", false, 5e-7},
		{"The error must not exceed 2e-3.", false, 2e-3},
		{"The relative error must not exceed 0.1%.", false, 1e-3},
		{"It must be within 0.005 of the true value.", false, 0.005},
		{"Print the probability rounded to six decimal places.", false, 1e-6},
		{"Print the price with exactly 2 digits after the point.", false, 0},
		{"Print 0.5 if nobody wins.", false, 0},
	} {
		st := Parse("Input\nOne integer n.\n\nOutput\n" + c.output)
		if several := st.SeveralAnswers() != ""; several != c.several || st.Tolerance() != c.tolerance {
			t.Errorf("%q: several answers: %v; tolerance %v", c.output, several, st.Tolerance())
		}
	}
}

func TestForeignStatements(t *testing.T) {
	for text, want := range map[string]bool{
		"Input\nN M\nA_1 ... A_N": false,
		"Дано целое число n. Выведите сумму всех его делителей.":                                             true,
		"長さ N の整数列 A が与えられます。その総和を求めてください。入力は以下の形式で与えられる。":                                                   true,
		"Ваня and Маша play a game with the tokens that lie in a row. The first line contains an integer n.": false,
	} {
		if got := Parse(text).Foreign; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
