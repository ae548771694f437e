package draw

import "github.com/ccfg-lang/ccfg-go/internal/lang/bounds"

// Version is the latest way to draw. It changes whenever a seed stops giving the bytes that it gave in a release.
const Version = 2

// version says what a way to draw has. An older one is the latest with things switched off.
type version struct {
	lookahead bounds.Edition
	// fewestCases is how the shape OneBig draws the number of test cases.
	fewestCases Mode
	// lowers offers passes to the register machine. Without it, plain rows are drawn in blocks.
	lowers bool
	// ranks draws values that are ordered within a row so that each row is as likely.
	ranks bool
	// improvisesOnce decides for a whole attempt whether short loops go unplanned, and not for each.
	improvisesOnce bool
	// quickLetters takes several characters from one random word, and places those that are counted directly.
	quickLetters bool
	// trustsChance draws a sorted array in order without sorting it, and random edges without shuffling them.
	trustsChance bool
	// repairs mends a draft where redrawing fails or retreats.
	repairs bool
	// labelsFromRoot gives the first label to the source of a dag in a shape, and labels a rooted tree in the order that its edges ask for.
	labelsFromRoot bool
	// heedsPairs plans the rows that must meet a condition with some other row, or with all, and the names that must occur.
	heedsPairs bool
	// weighsChecks lets an impatient draw give up on a slow check.
	weighsChecks bool
	// respells lets a string leave the letters of its mode before its line has failed.
	respells bool
}

var versions = [Version + 1]version{
	1: {lookahead: bounds.First, fewestCases: Min},
	2: {
		lookahead: bounds.Latest, fewestCases: leastPositive,
		lowers: true, ranks: true, improvisesOnce: true, quickLetters: true, trustsChance: true, repairs: true,
		labelsFromRoot: true, heedsPairs: true, weighsChecks: true, respells: true,
	},
}
