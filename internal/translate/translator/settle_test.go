package translator

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

func TestAQuotationHoldsWholeNumbers(t *testing.T) {
	p := &problem{statement: statement.Parse("Input\nN M\n\nConstraints\n$10 \\le N \\le 100$\n$1 \\le M \\le 10^5$\n")}
	for quote, want := range map[string]bool{
		"10 <= n <= 100": true, `1 \le M \le 10^5`: true,
		"0 <= N <= 100": false, "10 <= N <= 10": false, "1 <= M <= 10": false, "N M": false,
	} {
		if p.says(quote) != want {
			t.Errorf("%q: want %v", quote, want)
		}
	}
}
