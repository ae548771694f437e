package coverage

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

func TestABoundOnAChangingArrayIsNotOneOnItsStart(t *testing.T) {
	g, err := core.Compile("g.ccfg", []byte(`input:
    a_1 ... a_3
    for i in 1..9:
        x_i
0 <= a_j <= 2
1 <= x_i <= 3
let h_{0,j} = a_j
let h_{i,j} = h_{i-1,j} + 1 if j = x_i
let h_{i,j} = h_{i-1,j}
h_{i,j} <= 5
`))
	if err != nil {
		t.Fatal(err)
	}
	found := false
	for _, target := range New(g).Targets {
		if found = found || target.Text == "h_{i,j} = 5"; target.Impossible {
			t.Errorf("%s is listed as out of reach", target.Text)
		}
	}
	if !found {
		t.Error("the bound on h is no target")
	}
}
