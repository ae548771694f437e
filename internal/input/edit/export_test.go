package edit

import (
	"slices"
	"strings"
)

// WayNames says what each way does, such as "n, q: each in place".
func (g *Growth) WayNames() (list []string) {
	for _, w := range g.ways {
		var targets []string
		for _, it := range w.targets {
			if !slices.Contains(targets, nameOf(it)) {
				targets = append(targets, nameOf(it))
			}
		}
		how := [...]string{inTurn: "all in turn", "each in place", "at the front", "in the middle", "at the back"}[w.resize]
		switch {
		case w.copies:
			how = "in separate copies"
		case w.change != ofSizes:
			how = [...]string{scaleUp: "scaled", "shifted up", "shifted down"}[w.change]
		case w.oneCase:
			how += ", in one case"
		}
		list = append(list, strings.Join(targets, ", ")+": "+how)
	}
	return list
}
