package compile

import (
	"github.com/ccfg-lang/ccfg-go/internal/num"
	"github.com/ccfg-lang/ccfg-go/internal/program"
)

func (c *compiler) checkRanges(atoms []atom) {
	_, _ = num.Inf, program.Whole
}
