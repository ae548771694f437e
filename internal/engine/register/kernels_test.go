package register

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/base/num"
	"github.com/ccfg-lang/ccfg-go/internal/base/numeral"
)

func laid(t *testing.T, separators ...string) *Rows {
	plan := &Rows{}
	for _, after := range separators {
		plan.Fields = append(plan.Fields, Field{After: after})
	}
	if !plan.Lay(true) {
		t.Fatalf("%q cannot be laid out", separators)
	}
	return plan
}

func TestScannerReadsExactlyTheIntegersOf64Bits(t *testing.T) {
	words := []string{"", "0", "1\t", "1\n", "1/", ":", "-", "--1", "-0", "00", "+1", "1-", "\xb1", "1\xb1", "9223372036854775808", "18446744073709551617", fmt.Sprint(int64(math.MaxInt64))}
	for n := 1; n <= 25; n++ {
		words = append(words, strings.Repeat("9", n), "1"+strings.Repeat("0", n-1), "-"+"1234567890123456789012345"[:n], "0"+strings.Repeat("1", n))
	}
	for _, word := range words {
		want, err := strconv.ParseInt(word, 10, 64)
		valid := err == nil && strconv.FormatInt(want, 10) == word
		// The word meets each scanner, and every offset in a block of the vector one.
		for before := range 80 {
			const rows = 200
			values, starts := make([]int64, rows), make([]int32, rows+1)
			n := scanRows([]byte(strings.Repeat("-7 ", before)+word+strings.Repeat(" 0", 2*rows)), laid(t, " "), values, starts)
			if !valid && n != before || valid && (n != rows || values[before] != want || starts[before] != int32(3*before)) {
				t.Fatalf("%q after %d values: read %d, and it as %d", word, before, n, values[before])
			}
		}
	}
}

func TestFormatterAgreesWithFmt(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64}
	for _, power := range powersOfTen {
		v := int64(power)
		values = append(values, v-1, v, v+1, 1-v, -v, v/7*9)
	}
	for v := int64(0); v < 1e8; v += 9973 {
		values = append(values, v, v/1e4*1e4+9999)
	}
	var want strings.Builder
	for pair := range slices.Chunk(values, 2) {
		fmt.Fprintf(&want, "%d, %d)\n(", pair[0], pair[1])
	}
	fillDigits()
	plan := laid(t, ", ", ")\n(")
	text := make([]byte, len(values)*plan.widest)
	if got := string(text[:formatCells(text, values, &plan.separators[0])]); got != want.String() {
		t.Errorf("got\n%.900s\nwant\n%.900s", got, want.String())
	}
}

func TestPlainRowsAgreeWithFmt(t *testing.T) {
	values := []int64{0, math.MaxUint32, -math.MaxUint32}
	for _, power := range powersOfTen[:10] {
		v := int64(power)
		values = append(values, v-1, v, v+1, 1-v, -v, v/7*9, 4*v)
	}
	for v := int64(0); v < math.MaxUint32; v += 999_983 {
		values = append(values, v, -v/1e4, v/1e8*1e8, v%1e4)
	}
	// The batch with these is too wide for the vector kernel.
	values = append(values, 1, 2, 3, math.MaxUint32+1, math.MinInt64, 4, 5, 6)
	fillDigits()
	plan := laid(t, " ", " ", "\n")
	for _, size := range []int{3, 6, 9, 12, 3 * batchRows} {
		for cells := range slices.Chunk(values, size) {
			var want []byte
			for k, v := range cells {
				want = append(strconv.AppendInt(want, v, 10), plan.plain[k%3])
			}
			text := make([]byte, len(cells)*plan.widest)
			if got := text[:formatPlain(text, cells, &plan.separators[0], plan.plainRows)]; string(got) != string(want) {
				t.Fatalf("got\n%.900s\nwant\n%.900s", got, want)
			}
		}
	}
}

func TestDecimalsAreWrittenAsTheyAreSpelled(t *testing.T) {
	fillDigits()
	for places := 1; places < MostPlaces; places++ {
		spelling := numeral.Spelling{MinPlaces: places, MaxPlaces: places}
		for _, power := range powersOfTen {
			for _, v := range []int64{int64(power) - 1, int64(power), -int64(power), int64(power) / 7, math.MaxInt64, math.MinInt64} {
				c := Cursor{Text: make([]byte, 64)}
				c.putDecimal(v, &spelling, places)
				if want := spelling.Append(nil, num.Int(v)); string(c.Text[:c.Pos]) != string(want) {
					t.Errorf("got %s, want %s", c.Text[:c.Pos], want)
				}
			}
		}
	}
}

func TestCellsArePrintedAsTheyAreSpelled(t *testing.T) {
	const picks, x = Zero + 1, Zero + 2
	decimal, padded := &Instruction{Op: PutDecimal}, &Instruction{Op: PutDigits, Data: 18}
	plan := &Rows{Varies: []bool{picks: true, x: true}, Fork: &Fork{Picks: picks, Ways: []Wording{
		{Lead: "a text of many bytes\n"},
		{Lead: "insert (", Fields: []Field{{Value: x, After: ", "}, {Value: x, After: ") end\n"}}},
		{Lead: "seven b", Fields: []Field{{Value: x, Put: decimal, Places: 3, After: "\n"}}},
		{Fields: []Field{{Value: x, Put: &Instruction{Op: PutDigits, Data: 2}, After: ":"}, {Value: x, After: "\n"}}},
		{Fields: []Field{{Value: x, Put: padded, After: "\n"}}},
	}}}
	if fillDigits(); !plan.Lay(true) {
		t.Fatal("the ways cannot be laid out")
	}
	random := rand.New(rand.NewPCG(1, 2))
	// Few ways and bits are for the vector kernel, and the rest for the other.
	for round := range 600 {
		n, ways, bits := 1+round%37, 4+round%2, random.IntN(64)
		m := &Machine{Registers: make([]int64, x+1), Cursor: Cursor{Text: make([]byte, n*plan.widest)}}
		m.makeRoom(n)
		var want []byte
		for row := range n {
			way, v := random.IntN(ways), int64(random.Uint64())>>(63-random.IntN(bits+1))
			switch way {
			case 0:
				want = append(want, plan.Fork.Ways[0].Lead...)
			case 1:
				want = fmt.Appendf(want, "insert (%d, %[1]d) end\n", v)
			case 2:
				want = fmt.Appendf(want, "seven b%s\n", numeral.Spelling{MinPlaces: 3, MaxPlaces: 3}.Append(nil, num.Int(v)))
			case 3:
				v = random.Int64N(100)
				want = fmt.Appendf(want, "%02d:%[1]d\n", v)
			default:
				v = random.Int64N(1e18) >> bits
				want = fmt.Appendf(want, "%018d\n", v)
			}
			m.column(plan, picks, n)[row], m.column(plan, x, n)[row] = int64(way), v
		}
		if m.printCells(plan, n); string(m.Text[:m.Pos]) != string(want) {
			t.Fatalf("got\n%s\nwant\n%s", m.Text[:m.Pos], want)
		}
	}
}
