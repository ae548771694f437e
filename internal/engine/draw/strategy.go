package draw

// strategy is how one attempt goes about its work. Each guess that helps most
// grammars is the very thing that fails for some, so later attempts, and later
// tries at a loop or a pass, do without it in turn. Their periods differ, so that every mix comes up.
type strategy struct {
	// attempt counts the attempts at the whole input that came before.
	attempt int
}

// lastOfFour is the turn on which a guess is left out.
func lastOfFour(turn int) bool { return turn%4 == 3 }

// drawsSizesFirst draws a size before the values that could restrict it.
func (s strategy) drawsSizesFirst() bool { return s.attempt < 3 || s.attempt%3 != 0 }

// drawsConditionsFirst draws what decides a value's constraints before that value.
func (s strategy) drawsConditionsFirst() bool { return !lastOfFour(s.attempt) }

// drawsExtremesFirst draws a min, a max or a gcd before its rows, on this try at their loop.
func (s strategy) drawsExtremesFirst(try int) bool { return !lastOfFour(try + s.attempt) }

// followsWays draws variables in the ways that were asked for them.
func (s strategy) followsWays() bool { return s.attempt < 2 || s.attempt%2 == 1 }

// decidesOptions picks one side of an `or` ahead, on this try at a pass.
func (strategy) decidesOptions(try int) bool { return try < 4 }

// pushes makes way for the variables that have a mode of their own, on this try at a pass.
func (s strategy) pushes(try int) bool { return try == 0 && (s.attempt < 8 || s.attempt%2 == 1) }

// isThorough has the search draw every pass, on this try at a loop.
func (s strategy) isThorough(try int) bool { return lastOfFour(s.attempt) || lastOfFour(try) }

// plansShortLoop fills the tables of a short loop, on this try at it.
func (strategy) plansShortLoop(try int) bool { return !lastOfFour(try) }

// plansPairs fills the table of a packing or of witnesses, which may keep out a plan that matters more, on this try at their loop.
func (s strategy) plansPairs(try int) bool { return (try+s.attempt)%3 != 2 }

// layout is how the edges of a tree are written. Constraints that no predicate states, such as v_i = i+1, often ask for one of these.
func (s strategy) layout(try int) layout {
	return [...]layout{
		{}, rootedLayouts[0], rootedLayouts[1],
		{rooted: true, inOrder: true, plainLabels: true}, {rooted: true, upward: true, inOrder: true, plainLabels: true},
	}[(try+s.attempt)%5]
}

// shufflesParents lets a parent come after its child, on this try at a list of parents.
func (s strategy) shufflesParents(try int) bool { return (try+s.attempt)%2 == 0 }

// levelsGroups gives the rows that share a key one value, on this try at their loop. That meets what two tables ask of each other, as min = max does.
func (s strategy) levelsGroups(try int) bool { return (try+s.attempt)%2 == 1 }

// startsAtLeastCorner is how a polygon is written, on this try at its loop.
func (s strategy) startsAtLeastCorner(try int) bool { return (try+s.attempt)%3 == 2 }

// allowance returns what a unit may waste, which grows as attempts fail.
func (s strategy) allowance(base int64) int64 { return base << min(s.attempt/8, 5) }

// values returns the mode of the values. After failures, every other attempt has another.
func (s strategy) values(asked Mode, overflowed bool) Mode {
	if overflowed || s.attempt >= 2 && s.attempt%2 == 0 {
		return [...]Mode{Random, Log, Small, Edge, Min}[(s.attempt/2+4)%5]
	}
	return asked
}

// size returns the mode of the sizes, if it is time to give up the one that was asked for.
func (s strategy) size(asked Mode, costly, overflowed bool) (Mode, bool) {
	switch {
	case s.attempt < 6 && !costly && (!overflowed || s.attempt < 2):
		return asked, false
	case asked == Min || asked == Small:
		return [...]Mode{asked, Small, asked, Small, asked, Small, Log}[s.attempt%7], true
	}
	return [...]Mode{Log, asked, Small}[s.attempt%3], true
}

// modeAfter returns the mode for a value of which so many were rejected, if it is time for another.
func (strategy) modeAfter(rejected int, asked Mode, isSize bool) (Mode, bool) {
	if isSize && (asked == Small || asked == Min) && rejected < 24 {
		return [...]Mode{Small, Small, Log}[rejected%3], rejected >= 5
	}
	return [...]Mode{Random, Log, Random, Edge, Small}[rejected%5], rejected >= 5
}
