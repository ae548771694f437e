package draw

import (
	"bytes"
	"math"
	"testing"
)

const nestedLists = `
<List> -> "[" (<Value> ("," <Value>)*)? "]"
<Value> -> regex("(ab)+") @3 | [x-z]{1,4} | <List>`

func TestWhichGrammarsAreContextFree(t *testing.T) {
	for source, want := range map[string]bool{
		nestedLists:                                 true,
		`<S> -> (regex("[a-z]*") <n>)+`:             true,
		`<S> -> [a-z]{1,100000}`:                    false,
		`<S> -> [n] <s> [a-z]{n}` + "\n1 <= n <= 5": false,
		"<S> -> \"(\" <S> \")\" | <T>\n<T> -> \"[\" <T> \"]\" | x\n0 <= x <= 9": false,
	} {
		if got := plansOf(compile(t, source), Version).plain().root.contextFree; got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}

func TestAContextFreeRuleHasTheDistributionOfTheSearch(t *testing.T) {
	const draws = 1500
	for _, source := range []string{nestedLists, "<S> -> x <s> <List>\n0 <= x <= 9" + nestedLists} {
		p := compile(t, source)
		for _, o := range []Options{{Size: Small}, {Size: Small, Shape: Deep}, {Size: Min}} {
			var counts [2][256]float64
			for engine := range counts {
				o.Unlowered = engine == 1
				for k := range draws {
					for _, b := range valid(t, p, o, k) {
						counts[engine][b]++
					}
				}
			}
			for _, b := range []byte("[,ax") {
				if got, want := counts[0][b], counts[1][b]; math.Abs(got-want) > 0.2*want {
					t.Errorf("size %v, shape %v: %c comes %v times, and %v times by search", o.Size, o.Shape, b, got, want)
				}
			}
		}
	}
}

func TestTheSearchTakesOverAContextFreeDrawThatFails(t *testing.T) {
	p := compile(t, `<S> -> (regex("[a-z]{20,}") | regex("x\by") | "-")+`)
	for k := range 200 {
		if input := valid(t, p, Options{MaxBytes: 30}, k); len(input) > 30 || bytes.Equal(input, []byte("xy\n")) {
			t.Fatalf("got %q", input)
		}
	}
}

func TestAContextFreeDrawThatOverflowsKeepsItsValues(t *testing.T) {
	p := compile(t, `<S> -> ([a-z]{9} <n>)+`)
	for k := range 50 {
		if input := valid(t, p, Options{MaxBytes: 100}, k); bytes.Contains(input, []byte("aaaaaaaaa")) {
			t.Fatalf("got %q", input)
		}
	}
}
