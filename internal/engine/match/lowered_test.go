package match

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// A flatLoop has a grammar and makes valid inputs for it: a count, n rows, and a tail.
type flatLoop struct {
	grammar         string
	row             func(random *rand.Rand, i, n int) string
	separator, tail string
}

func (c flatLoop) input(random *rand.Rand, n int) string {
	rows := make([]string, n)
	for i := range rows {
		rows[i] = c.row(random, i+1, n)
	}
	return fmt.Sprintf("%d\n%s\n%s", n, strings.Join(rows, c.separator), c.tail)
}

func flatLoops() []flatLoop {
	const (
		run   = "input:\n n\n a_1 ... a_n\n"
		lines = "input:\n n\n for i in 1..n:\n  u_i v_i\n"
	)
	anyInt := func(r *rand.Rand, _, _ int) string { return fmt.Sprint(int64(r.Uint64()) >> r.IntN(64)) }
	digit := func(r *rand.Rand, _, _ int) string { return fmt.Sprint(1 + r.IntN(8)) }
	letter := func(r *rand.Rand, _, _ int) string { return string("abc"[r.IntN(3)]) }
	rising := func(_ *rand.Rand, i, _ int) string { return fmt.Sprint(2 * i) }
	falling := func(_ *rand.Rand, i, n int) string { return fmt.Sprint(n + 1 - i) }
	edge := func(r *rand.Rand, i, _ int) string { return fmt.Sprint(r.IntN(i), i) }
	return []flatLoop{
		{run, anyInt, " ", ""},
		{lines + "distinct(u_i, v_i)\ndistinct(v_i)\n", func(r *rand.Rand, i, _ int) string { return fmt.Sprint(r.Int64()>>(30+r.IntN(34)), -i*i*i) }, "\n", ""},
		{run + "-2^63 <= a_i < 2^63\nsum(a_i) != 1/2\n|a_i| * 3 >= a_i\n", anyInt, " ", ""},
		{run + "1/2 < a_i < 17/2\nmin(a_i) >= 1\nsum(a_i) <= 8*n\ncount(a_i > 8) = 0\n", digit, " ", ""},
		{run + "|a_i| < 9\n|a_i - 4| <= 4\n", digit, " ", ""},
		{run + "max(a_i) <= 8\nmin(a_i) >= 1\n", digit, " ", ""},
		{run + "a_i < a_{i+1}\na_i % 2 = 0\na_{i+2} - a_i = 4\n", rising, " ", ""},
		{lines + "u_i <= v_i\nv_i < u_{i+1}\n", func(_ *rand.Rand, i, _ int) string { return fmt.Sprint(3*i, 3*i+1) }, "\n", ""},
		{"input:\n n\n repeat n:\n  repeat n/n:\n   x\n1 <= x <= 8\n", digit, "\n", ""},
		{"input:\n n\n for i in 1..n:\n  1 x_i | 2\nx_{i-1} < x_i\nx_{i-2} != x_i - 3\n",
			func(r *rand.Rand, i, _ int) string { return [...]string{fmt.Sprint("1 ", i), "2"}[r.IntN(2)] }, "\n", ""},
		{run + "let s_0 = -2^63 + 20\nlet s_i = s_{i-1} + a_i\ns_i < 0\n",
			func(_ *rand.Rand, i, _ int) string { return fmt.Sprint(20 - 40*(i%2)) }, " ", ""},
		{"input:\n n\n repeat n:\n  k a_1 ... a_k\na_i < a_{i+1}\na_{i+2} != a_i + 5\n",
			func(r *rand.Rand, _, _ int) string { return [...]string{"0", "1 7", "2 1 9", "4 1 2 3 4"}[r.IntN(4)] }, "\n", ""},
		{lines + "(u_i - u_j)^2 > v_i + v_j - 17 if i < j\n", func(r *rand.Rand, i, _ int) string { return fmt.Sprint(i, 1+r.IntN(8)) }, "\n", ""},
		{run + "a_i <= a_j if i <= j\na_i^2 > a_j if j < i\n", rising, " ", ""},
		{run + "distinct(a_i)\ngcd(a_i) = 2\n", rising, " ", ""},
		{run + "permutation(1..n, a_i)\na_{a_i} = i\n", falling, " ", ""},
		{run + "let s_0 = 0\nlet s_i = s_{i-1} + a_i\ni <= s_i <= 8*i\n", digit, " ", ""},
		{run + " k\n1 <= a_i <= k\n", digit, " ", "8\n"},
		{"input:\n n\n repeat n:\n  x\n k\n1 <= x <= k\n", digit, "\n", "8\n"},
		{"input:\n n\n a_1...a_n\n1 <= a_i <= 8\n", digit, "", ""},
		{"input:\n n\n repeat 1..10^6:\n  x\n \"end\"\n1 <= x <= 8\ntotal(x) != 7\n", digit, "\n", "end\n"},
		{"input:\n n\n repeat 1..10^6:\n  x\n 0\n1 <= x <= 8\n", digit, "\n", "0\n"},
		{"<S> -> [n] <n> <T_n>\n<T_i> -> a_i <s> <T_i-1>\n<T_1> -> a_1\na_i < a_{i+1}\na_i <= i\n", falling, " ", ""},
		{lines + "tree(0..n, u_i, v_i)\nu_i < v_i\n", edge, "\n", ""},
		{lines + "simple(0..n, u_i, v_i)\nconnected(0..n, u_i, v_i)\ndistinct(u_i, v_i)\n", edge, "\n", ""},
		{lines + "bipartite(0..10^12, u_i, v_i)\ndag(0..n, u_i, v_i)\nu_i >= 0 if v_i > 2\n", edge, "\n", ""},
		{"input:\n n\n repeat n:\n  \"departure\" h\":\"m\npadded(h, 2)\npadded(m, 2)\nh < 24\nm < 60\n",
			func(r *rand.Rand, _, _ int) string { return fmt.Sprintf("departure %02d:%02d", r.IntN(24), r.IntN(60)) }, "\n", ""},
		{"input:\n n\n s\ns in [a-c]{n}\n", letter, "", ""},
		{"input:\n n\n c_1...c_n\nc_i in [a-c]\n", letter, "", ""},
		{"input:\n n\n c_1...c_n\nc_i in {\"a\", \"b\", \"c\", \".\"}\nc_i != \".\"\ncount(c_i = c_{i+1}) > 0\n", letter, "", ""},
	}
}

func TestLoweringChangesNoVerdictAndNoMessage(t *testing.T) {
	for i, c := range flatLoops() {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			p, random := compile(t, c.grammar), rand.New(rand.NewPCG(uint64(i), 0))
			for n, damaged := range map[int]int{40: 150, 5000: 2} {
				input := c.input(random, n)
				if got := checkAgreement(t, p, input); got != "" {
					t.Fatalf("%s\n%s", c.grammar, got)
				}
				crlf := strings.ReplaceAll(input, "\n", "\r\n")
				if fixed, err := Fix(t.Context(), p, []byte(crlf)); string(fixed) != input {
					t.Fatalf("CRLF is not mended: %v", err)
				}
				for range damaged {
					checkAgreement(t, p, damage(random, input))
				}
			}
		})
	}
}

func TestLoweringAgreesOnConstraintsBetweenRows(t *testing.T) {
	const n, matrix = 40, "input:\n n\n for i in 1..n:\n  a_{i,1} ... a_{i,n}\n"
	sum := func(i, j int) int64 { return int64(i + j) }
	for constraints, cell := range map[string]func(i, j int) int64{
		"a_{i,j} = a_{j,i}":                           sum,
		"a_{i,j} = a_{j,i}\na_{i,j} < 0":              func(i, j int) int64 { return math.MinInt64 + int64(i*j) },
		"a_{i,j} + 1 = a_{i+1,j}":                     sum,
		"a_{i,j} = a_{1,j} + a_{i,1} - 2":             sum,
		"a_{i,j} = a_{n+1-j,n+1-i}":                   func(i, j int) int64 { return int64(i - j) },
		"a_{i,j} <= a_{a_{1,j},j} + n or a_{i,j} < 0": func(i, j int) int64 { return int64(1 + i*j%n) },
	} {
		input := fmt.Sprintln(n)
		for i := 1; i <= n; i++ {
			row := make([]string, n)
			for j := range row {
				row[j] = fmt.Sprint(cell(i, j+1))
			}
			input += strings.Join(row, " ") + "\n"
		}
		p, random := compile(t, matrix+constraints+"\n"), rand.New(rand.NewPCG(1, 0))
		if got := checkAgreement(t, p, input); got != "" {
			t.Fatalf("%s\n%s", constraints, got)
		}
		for range 25 {
			checkAgreement(t, p, damage(random, input))
		}
	}
}

func TestAMessageAboutAnEarlierElementHasItsPlace(t *testing.T) {
	p := compile(t, "input:\n n\n for i in 1..n:\n  l_i r_i\nr_i < l_{i+1}\n")
	for range 10 {
		// The first input leaves a later place in the state that the second takes over.
		if got := outcome(p, strings.NewReader("5\n1 2\n3 4\n5 6\n7 8\n9 10\n"), Options{Unlowered: true}); got != "" {
			t.Fatal(got)
		}
		if got := strictly(p, "5\n1 2\n3 4\n4 6\n7 8\n9 10\n"); !strings.HasPrefix(got, "4:1: ") {
			t.Fatal(got)
		}
	}
}

// A number that no input can hold has no range, and so no width.
func TestDigitsThatTouchInAGrammarWithNoInput(t *testing.T) {
	p := compile(t, "input:\n for i in 1..2:\n  c_{i,1}...c_{i,4}\n0 <= c_{i,j} <= 1\nc_{i,j} < c_{i,j+1}\n")
	if got := checkAgreement(t, p, "1100\n0100\n"); got == "" {
		t.Error("the input is accepted")
	}
}
