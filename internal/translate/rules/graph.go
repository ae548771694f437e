package rules

import (
	"slices"
	"strings"
)

// A claim is the words of a sentence that promise a property.
type claim struct {
	*sentence
	span
}

// graphFacts holds the claims of each property.
type graphFacts struct {
	tree, connected, noLoops, noRepeats, acyclic, bipartite []claim
	directed, undirected                                    bool
	isTree                                                  bool // the bounds alone make it one
}

const (
	link = `(?:edges?|roads?|railways?|passages?|paths?|flights?|connections?|bridges?|streets?|channels?|cables?|` +
		`wires?|corridors?|tunnels?)`
	without = `(?:no|not|without|neither|nor) (?:[^ ]+ ){0,6}?`
	between = `(?: (?:between|connecting|connects) (?:any|each|every|the same|a) (?:N|pair of|pairs of)(?: distinct)?(?: ` + anyWord + `)?)?`
)

var (
	saysTree      = newPhrase(`tree|(?:exactly one|distinct|a single) (?:simple )?path` + between)
	saysConnected = newPhrase(`(?:graph|V|it|network|and|is)(?: ,)? (?:is |will be |be )?(?:` + anyWord + ` and )?connected|` +
		`connected (?:, )?(?:` + anyWord + ` (?:, )?){0,3}graph`)
	saysReachable = newPhrase(`(?:(?:is )?possible to |one can |can )?(?:reach|reached|reachable|travel|get|go|path|move)` +
		`(?: [a-z]+){0,4} (?:any|every|each|all) (?:other|N|pair)(?: (?:[a-z]+|N)){0,8}|` +
		`(?:(?:is )?possible to |one can |can )?(?:(?:reach|travel|get|go|move|pass|walk) )?from (?:any|every|each) ` +
		`(?:[a-z]+ ){1,6}to (?:any|every|each)(?: [a-z]+){0,6}|` +
		`(?:is possible to|can|(?:there )?is a|is exactly one|exists an?) (?:[a-z]+ ){1,3}between (?:any|every|each) ` +
		`(?:N|pair of) [a-z]+`)
	saysNoLoops   = newPhrase(without + `loops|no (?:[^ ]+ ){1,8}(?:to|with) itself`)
	saysNoRepeats = newPhrase(without + `(?:multiple|multi|double|parallel|duplicate|repeated) ` + link + between +
		`|(?:at most|(?:no|not) (?:[^ ]+ ){0,6}greater than) one (?:` + anyWord + ` )?` + link + between +
		`|no (?:` + link + `|(?:unordered )?pair) (?:[^ ]+ ){0,6}(?:greater than once|twice)` +
		`|(?:each|every|the same) (?:unordered )?(?:pair|edge|road) (?:[^ ]+ ){0,9}(?:at most|(?:no|not) greater than) once|` +
		`no N ` + link + ` (?:connect|join) the same (?:pair of|N) ` + anyWord + `|edges are (?:` + anyWord + ` and )?distinct`)
	saysSimple = newPhrase(`simple (?:, )?(?:` + anyWord + ` (?:, )?){0,3}graph|` +
		`graph is (?:` + anyWord + ` and )?simple`)
	saysAcyclic = newPhrase(`acyclic|forest|` + without + `cycles`)
	someCycles  = newPhrase(`(?:negative|positive|zero|odd|even|length|weight|cost|short|long|hamiltonian|other) cycles|` +
		`cycles (?:of (?:[^ ]+ ){0,2}(?:length|weight|cost|size)|with|whose|that|which|through|passing|having|greater|less)`)
	saysRoot       = newPhrase(`root|rooted`)
	saysBipartite  = newPhrase(`graph is bipartite`)
	saysDirected   = newPhrase(`directed|oriented|one (?:way|directional)|unidirectional`)
	saysUndirected = newPhrase(`undirected|bidirectional|N way|both directions|(?:non|not) (?:directed|oriented)`)
	saysEdge       = newPhrase(link + `|connect|connects|connected|connecting|joined|joins|vertices|tree`)
	saysPerhaps    = newPhrase(`may (?:not|be|have|contain)|might|necessarily|if|whether|not guaranteed|` +
		`possible that|` +
		`can (?:have|contain|be (?:multiple|loops|several))|not connected|disconnected|except|unless|almost|strongly|` +
		`subgraph|after|before|becomes?|remains?|complement`)
)

// readGraph notes what a sentence promises about the graph. The story speaks of
// other graphs too, so it counts only where it hands one over, or says "tree".
func (d *draft) readGraph(s *sentence) {
	g := &d.graph
	if saysUndirected.in(s) {
		g.undirected = true
	} else if saysDirected.in(s) {
		g.directed = true
	}
	within := s.withoutPermission()
	if saysPerhaps(s, within) != nil {
		return
	}
	idle := s.section == inLegend && !s.promised &&
		(speculates(s, within) != nil && !saysReachable.in(s) && !limitsEdges.in(s) || saysDefinition.in(s))
	for _, p := range []struct {
		phrase phrase
		facts  []*[]claim
	}{
		{saysTree, []*[]claim{&g.tree}},
		{saysConnected, []*[]claim{&g.connected}},
		{saysReachable, []*[]claim{&g.connected}},
		{saysNoLoops, []*[]claim{&g.noLoops}},
		{saysNoRepeats, []*[]claim{&g.noRepeats}},
		{saysSimple, []*[]claim{&g.noLoops, &g.noRepeats}},
		{saysAcyclic, []*[]claim{&g.acyclic}},
		{saysBipartite, []*[]claim{&g.bipartite}},
	} {
		m := p.phrase(s, within)
		if m == nil || idle && p.facts[0] != &g.tree ||
			s.word(m[0].to-1) == "connected" && isPreposition(s.word(m[0].to)) {
			continue
		}
		if s.denies(m[0]) && (p.facts[0] == &g.tree || p.facts[0] == &g.acyclic) {
			continue
		}
		if someCycles(s, span{m[0].from, len(s.atoms)}) != nil && p.facts[0] == &g.acyclic {
			d.doubts = append(d.doubts, s)
			continue
		}
		for _, fact := range p.facts {
			*fact = append(*fact, claim{s, m[0]})
		}
	}
}

// withoutPermission returns the promise in "it may have double edges, but has no loops", either way round.
func (s *sentence) withoutPermission() span {
	but := slices.IndexFunc(s.atoms, func(a *atom) bool { return a.word == "but" })
	before, after := span{0, but}, span{but + 1, len(s.atoms)}
	switch {
	case but < 0 || s.word(0) == "if":
	case permits(s, before) != nil:
		return after
	case permits(s, after) != nil:
		return before
	}
	return s.all()
}

var (
	limitsEdges    = newPhrase(`^(?:any|each|every) (?:pair|N) .*can be connected by at most one`)
	isPreposition  = wordSet(`by to with via through directly component components`)
	saysDefinition = newPhrase(`^(?:an?|the) (?:` + anyWord + ` ){1,3}is an? .*graph|remind|called|task|wants?|` +
		`needs?|so that|such that`)
)

// An edgeList is two columns of a loop that range over the same vertices.
type edgeList struct {
	u, v        *variable
	first, last string
}

func (e edgeList) pair() string { return e.u.element() + ", " + e.v.element() }

// arguments returns what a predicate on the graph takes.
func (e edgeList) arguments() string { return e.first + ".." + e.last + ", " + e.pair() }

func (d *draft) edgeLists() []edgeList {
	var lists []edgeList
	for _, u := range d.variables {
		line := d.lineOf(u)
		at := slices.Index(line, u)
		if u.dims() != 1 || at+1 >= len(line) || u.run != line[at+1].run || u.kind != integer || line[at+1].kind != integer ||
			d.menu != nil && u.loop == d.menu.loop || len(lists) > 0 && lists[len(lists)-1].u.loop == u.loop {
			continue
		}
		if first, last := d.vertexRange(u); last != "" {
			if _, other := d.vertexRange(line[at+1]); other == last {
				lists = append(lists, edgeList{u, line[at+1], first, last})
			}
		}
	}
	return lists
}

// hasEdges reports whether some lines, one fewer than a number, hold two values or more.
func (d *draft) hasEdges() bool {
	return slices.ContainsFunc(d.variables, func(v *variable) bool {
		return v.dims() == 1 && v.run == nil && len(d.lineOf(v)) > 1 && d.spanned(v.extent()) != nil
	})
}

// vertexRange reads 1 <= u_i <= n and 0 <= u_i < v_i < n back from the constraints.
func (d *draft) vertexRange(v *variable) (first, last string) {
	for _, c := range chained(d.constraints) {
		parts := strings.Fields(c.String())
		n := len(parts)
		if n < 5 || !slices.Contains(parts[1:n-1], v.element()) || parts[0] != "0" && parts[0] != "1" || strings.Contains(parts[n-1], "_") ||
			!slices.ContainsFunc(d.scalars(), func(w *variable) bool { return strings.Contains(parts[n-1], w.name) }) {
			continue
		}
		if parts[n-2] == "<" {
			return parts[0], parts[n-1] + "-1"
		}
		return parts[0], parts[n-1]
	}
	return "", ""
}

// state adds a constraint that some claims make. If only the story makes them, the samples may overrule it.
func (d *draft) state(text string, claims ...[]claim) {
	all := slices.Concat(claims...)
	d.add(constraint{before: text, source: all[0].sentence, tentative: all[0].section == inLegend && !all[0].promised})
	useClaims(all)
}

func useClaims(claims []claim) {
	for _, c := range claims {
		c.use(c.span)
	}
}

// requireGraph turns the promises about the graph into predicates.
func (d *draft) requireGraph() {
	g := d.graph
	lists := d.edgeLists()
	isTree := false
	for _, e := range lists {
		count, _ := d.show(*e.u.extent().size())
		named := d.sentences[e.u.loop.at].block ||
			slices.ContainsFunc(d.sentences[e.u.loop.at:min(e.u.at+3, len(d.sentences))], saysEdge.in)
		switch tree := "tree(" + e.arguments() + ")"; {
		case count != strings.TrimSuffix(e.last, "-1")+"-1":
		case g.tree != nil || g.connected != nil && named:
			d.state(tree, g.tree, g.connected, g.noLoops, g.noRepeats, g.acyclic)
			isTree = true
		case named && len(d.samples) > 0 && slices.ContainsFunc(d.sentences, saysEdge.in):
			d.add(constraint{before: tree, source: d.sentences[e.u.at],
				guess: "took the " + count + " pairs " + e.pair() + " to be a tree, as they are in the samples"})
		}
	}
	for _, c := range g.tree { // the predicate does not know which way an edge points
		if isTree && g.directed && !g.undirected && c.section != inLegend && saysRoot.in(c.sentence) {
			d.doubts = append(d.doubts, c.sentence)
		}
	}
	if isTree || d.requireParents() {
		return
	}
	for _, c := range g.tree { // a tree that could not be found in the input
		if c.section == inLegend && handsOver.in(c.sentence) && !speculates.in(c.sentence) && d.hasEdges() {
			d.doubts = append(d.doubts, c.sentence)
			break
		}
	}
	if len(lists) == 0 {
		return
	}
	d.requireProperties(d.mainEdges(lists))
}

// introduction returns the sentences from the one that opens the loop of v to the one that lists v.
func (d *draft) introduction(v *variable) []*sentence {
	return d.sentences[v.loop.at : max(v.loop.at, v.at)+1]
}

// mainEdges returns the list that is called edges, or else the first.
func (d *draft) mainEdges(lists []edgeList) edgeList {
	named := slices.IndexFunc(lists, func(e edgeList) bool {
		return slices.ContainsFunc(d.introduction(e.u), saysEdge.in)
	})
	return lists[max(0, named)]
}

// boundEdgeCounts bounds a number of edges that only their being different limits.
func (d *draft) boundEdgeCounts() {
	_, above := d.bounded()
	for _, e := range d.edgeLists() {
		count := e.u.extent().size()
		simple := slices.ContainsFunc(d.constraints, func(c constraint) bool { return c.before == "simple("+e.arguments()+")" })
		if found := d.resolve(count.expr, count.at); simple && count.kind == nameExpr && len(found) == 1 && !above[found[0]] {
			n := strings.TrimSuffix(e.last, "-1")
			d.require(d.sentences[e.u.at], found[0].element()+" <= "+n+"*("+n+"-1)/2")
			d.order(side{variables: found}, "<=", side{variables: []*variable{e.u}})
		}
	}
}

func (d *draft) requireProperties(e edgeList) {
	g, pair := d.graph, e.pair()
	promise := func(predicate string, claims ...[]claim) {
		d.state(predicate+"("+e.arguments()+")", claims...)
	}
	directed := g.directed && !g.undirected
	loopless := g.noLoops != nil || slices.ContainsFunc(d.constraints, func(c constraint) bool {
		u, v, text := e.u.element(), e.v.element(), c.String()
		return strings.Contains(text, u+" != "+v) || strings.Contains(text, v+" != "+u) ||
			strings.Contains(text, u+" < "+v)
	})
	switch {
	case g.noRepeats != nil && loopless && directed:
		promise("simple_directed", g.noRepeats, g.noLoops)
	case g.noRepeats != nil && loopless:
		promise("simple", g.noRepeats, g.noLoops)
	case g.noRepeats != nil && directed:
		d.state("distinct("+pair+")", g.noRepeats)
	case g.noRepeats != nil:
		d.state("distinct(min("+pair+"), max("+pair+"))", g.noRepeats)
	case g.noLoops != nil:
		d.state(e.u.element()+" != "+e.v.element(), g.noLoops)
	}
	if g.connected != nil && !directed {
		promise("connected", g.connected)
	} else if g.connected != nil {
		d.doubts = append(d.doubts, g.connected[0].sentence)
	}
	if g.bipartite != nil {
		promise("bipartite", g.bipartite)
	}
	if g.acyclic != nil && directed {
		promise("dag", g.acyclic)
	} else if g.acyclic != nil {
		promise("forest", g.acyclic)
	}
}

// requireParents reads a list of parents as a tree, and reports whether there is one.
func (d *draft) requireParents() (found bool) {
	g := &d.graph
	for _, v := range d.all(func(v *variable) bool { return v.dims() == 1 && v.kind == integer }) {
		p := v.element()
		mentions := func(text string) bool {
			return slices.ContainsFunc(d.constraints, func(c constraint) bool {
				return strings.Contains(c.String(), text)
			})
		}
		if (mentions(p+" < i") || mentions(p+" <= i")) && (g.tree != nil || saysParent.in(d.sentences[v.at])) {
			g.isTree, found = true, true
			useClaims(slices.Concat(g.tree, g.connected))
			continue
		}
		first, last := d.vertexRange(v)
		if !d.listsParents(v) || last == "" {
			continue
		}
		child := "i"
		if from, _ := v.extent().from.smallInt(); from == 0 || from == 1 && first == "1" {
			child = "i+1"
		}
		s := d.sentences[v.at]
		d.state("tree("+first+".."+last+", "+p+", "+child+")", []claim{{sentence: s}}, g.tree, g.connected, g.acyclic)
		found = true
	}
	return found
}
