package rules

import "slices"

var (
	// restricts holds words that narrow the input, so that a sentence is not
	// understood while one of them is left over.
	restricts = wordSet(`distinct sorted ascending descending permutation tree connected acyclic divisible prime even odd
		exceed least most exactly never no not only`)
	// harmless matches sentences that say nothing that a grammar should.
	harmless = newPhrase(`^(?:all|every|each|the) .*(?:is|are) (?:all |an )?integers?(?: \(.*)?$`)
	chatter  = newPhrase(`(?:points are :|next (?:constraints|conditions)|standard input|next format|as follow|format below)|lld|cin|streams|hacks?|independent|(?:multiple|several|one or greater) cases|` +
		`cases? (?:description |descriptions )?follow|separated by (?:a |one |single )*(?:spaces?|blanks)|space separated|not necessarily|(?:may|can) (?:be (?:equal|the same)|coincide|intersect|repeat)|` +
		`(?:may|can) (?:contain|have|be) (?:multiple|loops|duplicates?)|numbered|indexed|consist of :|next formats|arbitrary order|leading zeros`)
	definition = newPhrase(`^(?:here , |, )?(?:where )?(?:the )?(?:number |integer |numbers |integers |value )?V(?: , V| and V)* (?:— the|is the|are the|denote|represent|mean|indicate|describe)`)
	// numbersThings matches a remark that is idle only while every number has its bounds.
	numbersThings = newPhrase(`(?:numbered|indexed|labell?ed|enumerated) (?:[^ ]+ ){0,4}(?:N|one|L|E)`)
	promises      = newPhrase(`guaranteed`)
)

// unparsed lists the sentences that hold something which the grammar does not say.
func (d *draft) unparsed() []string {
	var texts []string
	below, above := d.bounded()
	lacksBound := slices.ContainsFunc(d.variables, func(v *variable) bool { return v.kind == integer && (!below[v] || !above[v]) })
	for _, s := range d.sentences {
		doubted := slices.ContainsFunc(d.doubts, func(doubt *sentence) bool { return doubt.index == s.index }) ||
			slices.ContainsFunc(d.hidden, func(c hiddenClaim) bool { return c.at == s.index && !c.used }) ||
			lacksBound && s.section != inLegend && numbersThings.in(s)
		if text := oneLineOf(s.text); (doubted || s.section != inLegend && !s.isUnderstood()) && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (s *sentence) isUnderstood() bool {
	if s.understood || s.block {
		return s.understood
	}
	used := func(a *atom) bool { return a.used }
	anyUsed := false
	for _, part := range s.withAsides() {
		anyUsed = anyUsed || slices.ContainsFunc(part.atoms, used)
		// An equation in an explanation defines; any other relation restricts.
		if slices.ContainsFunc(part.atoms, func(a *atom) bool {
			return !a.used && direction(a.word) != 0 || a.relation != nil && !a.used && (a.relation.ops[0] != "=" || s.section == inConstraints || promises.in(s))
		}) {
			return false
		}
	}
	switch {
	case len(s.atoms) == 0 || harmless.in(s):
		return true
	case !anyUsed:
		return (chatter.in(s) || definition.in(s)) && !promises.in(s)
	}
	// Each clause of a promise, and each restricting word, must have been read.
	start, inGloss := 0, false
	for i := range len(s.atoms) + 1 {
		if word := s.word(i); word != "" && word != "and" && word != ";" && word != "—" && word != "where" {
			continue
		}
		clause := s.atoms[start:i]
		inGloss = inGloss || s.word(start-1) == "—" || s.word(start-1) == "where"
		start = i + 1
		if that := slices.IndexFunc(clause, func(a *atom) bool { return a.word == "that" }); that >= 0 && !slices.ContainsFunc(clause[:that], used) {
			clause = clause[that+1:]
		}
		const shortestClaim = 3
		if slices.ContainsFunc(clause, used) || inGloss && !promises.in(s) && !slices.ContainsFunc(clause, func(a *atom) bool { return a.word == "sorted" || a.word == "ascending" }) {
			continue
		}
		if slices.ContainsFunc(clause, func(a *atom) bool { return restricts(a.word) }) && !chatter.in(s) ||
			promises.in(s) && len(clause) >= shortestClaim && clause[len(clause)-1].expr == nil {
			return false
		}
	}
	return true
}
