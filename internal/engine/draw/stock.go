package draw

import (
	"bytes"
	"slices"

	"github.com/ccfg-lang/ccfg-go/internal/engine/chance"
	"github.com/ccfg-lang/ccfg-go/internal/lang/bounds"
)

// A stock is what one column of a table can hold, for a plan that cares only which rows are equal.
type stock struct {
	site *bounds.Site
	domain
	// words are different strings that were drawn for the purpose. The domain then numbers them.
	words [][]byte
}

// isFree reports whether a plan can give s any value of its domain, in any pass.
func (r *run) isFree(s *bounds.Site) bool {
	return s != nil && canTable(s) && !r.isSupplied(s) && r.box.Range(s.Q).IsFinite() && !s.Below && !s.Above
}

// stocksOf returns nil unless each of args is a site of its own that has a stock.
func (r *run) stocksOf(p *passes, args []bounds.Arg) (stocks []stock) {
	for _, arg := range args {
		s := stock{site: arg.Site, domain: choiceOf(0)}
		switch {
		case s.site == nil || slices.ContainsFunc(stocks, func(other stock) bool { return other.site == s.site }):
		case r.isFree(s.site):
			s.domain = r.domainOf(s.site).coarse()
		case s.site.Kind == bounds.Length && s.site.Region == p.Body && s.site.Read.Literal == nil && !isWordList(s.site) && !r.isSupplied(s.site):
			s.words = r.differentWords(p, s.site)
			s.domain = choiceOf(len(s.words))
		}
		if stocks = append(stocks, s); s.isEmpty() {
			return nil
		}
	}
	return stocks
}

func (r *run) differentWords(p *passes, s *bounds.Site) [][]byte {
	before := len(r.columns)
	defer r.dropColumns(before)
	if r.planWords(p, s); len(r.columns) == before {
		return nil
	}
	words := r.columns[before].texts
	slices.SortFunc(words, bytes.Compare)
	words = slices.CompactFunc(words, bytes.Equal)
	chance.Shuffle(&r.Rand, words, len(words))
	return words
}

// drawStocks returns so many ranks of each stock, drawn as if no constraint joined the rows.
func (r *run) drawStocks(stocks []stock, rows int) (columns [][]int64) {
	for _, s := range stocks {
		ranks := make([]int64, rows)
		if s.words == nil {
			r.fillShaped(ranks, &s.domain, s.site)
			r.arrange(s.site, ranks)
		}
		for i := 0; s.words != nil && i < rows; i++ {
			ranks[i] = int64(i % len(s.words))
		}
		columns = append(columns, ranks)
	}
	return columns
}

// supplyStocks makes ranks of the stocks the next rows for which cond holds.
func (r *run) supplyStocks(stocks []stock, ranks [][]int64, cond *bounds.Term) {
	var columns []*column
	for k, s := range stocks {
		if s.words == nil {
			columns = append(columns, r.supply(&s.domain, ranks[k], s.site))
			columns[len(columns)-1].cond = cond
			continue
		}
		c := r.supply(nil, ranks[k], s.site)
		for i, rank := range ranks[k] {
			c.texts, c.Values[i] = append(c.texts, s.words[rank]), int64(len(s.words[rank]))
		}
		c.cond = cond
	}
	switch {
	case len(columns) < len(stocks):
	case len(columns) == 1:
		columns[0].movable = true
	default:
		join(columns...)
	}
}
