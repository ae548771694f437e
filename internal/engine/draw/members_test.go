package draw

import (
	"bytes"
	"math"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/engine/register"
)

const liveSet = `let live_0 = {}
let live_i = live_{i-1} + {k_i} if c_i = "put"
let live_i = live_{i-1} - {k_i} if c_i = "del"
k_i in live_{i-1} if c_i = "del"
not k_i in live_{i-1} if c_i = "put"
`

func TestDeletionsGetTheShareOfTheirWeight(t *testing.T) {
	const lines = 3000
	for _, c := range []struct {
		constraints string
		share       float64
	}{
		{"1 <= k_i <= 10^9", 0.4},
		{"k_i in [a-z]{5,10}", 0.4},
		// A set that is full, or must end empty, loses about all that it gains.
		{"1 <= k_i <= 10^9\n|live_i| <= 20", 0.5},
		{"1 <= k_i <= 20", 0.5},
		{"1 <= k_i <= 10^9\n|live_q| = 0", 0.5},
	} {
		p := compile(t, "input:\n q\n for i in 1..q:\n  c_i=\"put\" k_i @3 | c_i=\"del\" k_i @2\nq = 3000\n"+liveSet+c.constraints+"\n")
		for _, unlowered := range []bool{false, true} {
			var passes register.Tally
			input := valid(t, p, Options{Seed: 1, Unlowered: unlowered, Passes: &passes}, 0)
			if share := float64(bytes.Count(input, []byte("\ndel "))) / lines; math.Abs(share-c.share) > 0.03 || !unlowered && passes.General > lines/20 {
				t.Errorf("%s\nunlowered %v: %.3f of the lines delete; %+v", c.constraints, unlowered, share, passes)
			}
		}
	}
}

func TestStateIsDrawnLowered(t *testing.T) {
	for _, rest := range []string{
		`  t_i=1 x_i w_i | t_i=2 x_i w_i
1 <= x_i <= 500
1 <= w_i <= 10^9
let h_{0,j} = a_j
let h_{i,j} = h_{i-1,j} + w_i if j = x_i and t_i = 1
let h_{i,j} = h_{i-1,j} - w_i if j = x_i and t_i = 2
let h_{i,j} = h_{i-1,j}
0 <= h_{i,j} <= 10^6`,
		`  t_i=1 | t_i=2 p_i
let open_0 = {}
let open_i = open_{i-1} + {i} if t_i = 1
let open_i = open_{i-1} - {p_i}
p_i in open_{i-1}`,
		`  t_i=1 @3 | t_i=2
let depth_0 = 0
let depth_i = depth_{i-1} + 1 if t_i = 1
let depth_i = depth_{i-1} - 1
depth_i >= 0
depth_q = 0`,
	} {
		p := compile(t, "input:\n q\n a_1 ... a_500\n for i in 1..q:\n"+rest+"\nq = 2000\n1000 <= a_j <= 9000\n")
		var passes register.Tally
		if valid(t, p, Options{Seed: 1, Passes: &passes}, 0); passes.General > 100 {
			t.Errorf("%s\n%+v", rest, passes)
		}
	}
}
