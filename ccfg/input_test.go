package ccfg_test

import (
	"math/big"
	"reflect"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/validator"
)

func parse(t *testing.T, grammar, text string) *ccfg.Input {
	t.Helper()
	in, err := validator.Parse(t.Context(), ccfg.MustCompile(grammar), strings.NewReader(text), validator.Options{Lenient: true})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func holds[T any](t *testing.T, in *ccfg.Input, name string, want T) {
	t.Helper()
	if got, err := ccfg.Get[T](in, name); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %v, %v; want %v", name, got, err, want)
	}
}

func refuses[T any](t *testing.T, in *ccfg.Input, name, want string) {
	t.Helper()
	if _, err := ccfg.Get[T](in, name); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want an error with %q", name, err, want)
	}
}

const casesGrammar = `
input:
    t k
    repeat t:
        n
        a_1 ... a_n
        for i in 1..n-1:
            u_i v_i
`

const casesText = "3 1000\r\n2\r\n5  6\r\n1 2\r\n0\r\n\r\n1\r\n-7\r\n"

func TestGet(t *testing.T) {
	in := parse(t, casesGrammar, casesText)
	holds(t, in, "t", 3)
	holds(t, in, "n", []uint8{2, 0, 1})
	holds(t, in, "a", [][]int{{5, 6}, {}, {-7}})
	refuses[int](t, in, "m", "no variable m; it has t, k, n, a, u, v")
	refuses[[]int](t, in, "a", "a holds a list of 2 here, which does not fit in int")
	refuses[[]int](t, in, "t", "t is an integer, not []int")
	refuses[int8](t, in, "k", "k holds 1000, which does not fit in int8")

	cases := in.Cases()
	if len(cases) != 3 || cases[0].String() != "2\n5 6\n1 2\n" {
		t.Fatalf("cases: %q", cases)
	}
	holds(t, cases[2], "a", []int64{-7})
	holds(t, cases[2], "k", 1000)
}

func TestGetEveryType(t *testing.T) {
	in := parse(t, `
input:
    x_1 x_2 h d big s
    for i in 1..2:
        c_{i,1}...c_{i,3}
    for i in 1..2:
        1 p_i | 2
    "yes" z | "no"
padded(h, 3)
decimal(d, 2)
s in [a-z]{2}
c_{i,j} in [.#]
`, "4 5 010 1.50 100000000000000000000 ab\n.#.\n##.\n2\n1 9\nno\n")
	holds(t, in, "x", [2]int{4, 5})
	holds(t, in, "h", big.NewInt(10))
	holds(t, in, "h", "010")
	holds(t, in, "d", 1.5)
	holds(t, in, "big", new(big.Int).Exp(big.NewInt(10), big.NewInt(20), nil))
	holds(t, in, "s", []byte("ab"))
	holds(t, in, "c", []string{".#.", "##."})
	holds(t, in, "c", [][]byte{[]byte(".#."), []byte("##.")})
	holds(t, in, "p", []*int{nil, new(9)})
	holds[*int](t, in, "z", nil)
	refuses[int](t, in, "z", "absent")
	refuses[int](t, in, "d", "d is a decimal")
	refuses[int](t, in, "s", "s is a string")
	refuses[int64](t, in, "big", "does not fit in int64")
}

func TestDecode(t *testing.T) {
	type edge struct{ U, V int }
	type testCase struct {
		Values []int `ccfg:"a"`
		Edges  []edge
		Note   string `ccfg:"-"`
	}
	var got struct {
		K     int
		Cases []testCase
	}
	in := parse(t, casesGrammar, casesText)
	want := []testCase{{Values: []int{5, 6}, Edges: []edge{{1, 2}}}, {Values: []int{}, Edges: []edge{}}, {Values: []int{-7}, Edges: []edge{}}}
	if err := in.Decode(&got); err != nil || got.K != 1000 || !reflect.DeepEqual(got.Cases, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for want, target := range map[string]any{
		"pass a pointer to a struct":              got,
		"field M: the grammar prints no variable": &struct{ M int }{},
		"no loop here prints any of X":            &struct{ Rows []struct{ X int } }{},
		"different loops": &struct {
			Cases []struct{ Rows []struct{ A, U int } }
		}{},
	} {
		if err := in.Decode(target); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
