package rules

import (
	"slices"
	"strings"
)

// graphFacts holds the sentences that promise each property.
type graphFacts struct {
	tree, connected, noLoops, noRepeats, acyclic []*sentence
	directed, undirected                         bool
}

const (
	link    = `(?:edges?|roads?|railways?|passages?|paths?|flights?|connections?|bridges?|streets?)`
	without = `(?:no|not|without|neither|nor) (?:[^ ]+ ){0,6}`
)

var (
	saysTree       = newPhrase(`tree|(?:exactly one|distinct|a single) (?:simple )?path`)
	saysConnected  = newPhrase(`(?:graph|V|it|network|and|is)(?: ,)? (?:is |will be |be )?(?:` + anyWord + ` and )?connected(?: (?:and|,|graph|undirected) .*)?$`)
	saysReachable  = newPhrase(`(?:reach|reached|reachable|travel|get|go|path)(?: .*)? (?:any|every|each|all) (?:other|N|pair)|from (?:any|every|each) .* to (?:any|every|each)`)
	saysNoLoops    = newPhrase(without + `loops|no .* (?:to|with) itself`)
	saysNoRepeats  = newPhrase(without + `(?:multiple|multi|double|parallel|duplicate|repeated) ` + link + `|(?:at most|(?:no|not) (?:[^ ]+ ){0,6}greater than) one (?:` + anyWord + ` )?` + link + `|no (?:` + link + `|pair) .* greater than once|each (?:pair|edge) .* (?:at most|no greater than) once|edges are (?:` + anyWord + ` and )?distinct`)
	saysSimple     = newPhrase(`simple (?:` + anyWord + ` ){0,2}graph|graph is simple`)
	saysAcyclic    = newPhrase(`acyclic|` + without + `cycles`)
	saysDirected   = newPhrase(`directed|oriented|one (?:way|directional)|unidirectional`)
	saysUndirected = newPhrase(`undirected|bidirectional|N way|both directions|(?:non|not) (?:directed|oriented)`)
	saysEdge       = newPhrase(link + `|connect|connects|connected|connecting|vertices|tree`)
	saysPerhaps    = newPhrase(`may|might|necessarily|if|whether|can (?:have|contain|be (?:multiple|loops|several))|not connected|disconnected|except|unless|almost|strongly|subgraph`)
)

// readGraph notes what a sentence promises about the graph. The story may only
// say that it is a tree, since it speaks of other graphs too.
func (d *draft) readGraph(s *sentence) {
	g := &d.graph
	if saysUndirected.in(s) {
		g.undirected = true
	} else if saysDirected.in(s) {
		g.directed = true
	}
	for _, p := range []struct {
		phrase phrase
		facts  []*[]*sentence
	}{
		{saysTree, []*[]*sentence{&g.tree}},
		{saysConnected, []*[]*sentence{&g.connected}},
		{saysReachable, []*[]*sentence{&g.connected}},
		{saysNoLoops, []*[]*sentence{&g.noLoops}},
		{saysNoRepeats, []*[]*sentence{&g.noRepeats}},
		{saysSimple, []*[]*sentence{&g.noLoops, &g.noRepeats}},
		{saysAcyclic, []*[]*sentence{&g.acyclic}},
	} {
		if s.section == inLegend && p.facts[0] != &g.tree || !p.phrase.in(s) || saysPerhaps.in(s) {
			continue
		}
		for _, fact := range p.facts {
			*fact = append(*fact, s)
		}
	}
}

// edges finds the first two columns of a loop that range over the same
// vertices, and returns them as the arguments of a graph predicate.
func (d *draft) edges() (u, v *variable, vertices string) {
	for _, u := range d.variables {
		line := d.lineOf(u)
		at := slices.Index(line, u)
		if u.dims() != 1 || u.run != nil || at+1 >= len(line) || u.kind != integer || line[at+1].kind != integer {
			continue
		}
		if first, last := d.vertexRange(u); last != "" {
			if _, other := d.vertexRange(line[at+1]); other == last {
				return u, line[at+1], first + ".." + last
			}
		}
	}
	return nil, nil, ""
}

// vertexRange reads 1 <= u_i <= n and 0 <= u_i < v_i < n back from the constraints.
func (d *draft) vertexRange(v *variable) (first, last string) {
	for _, c := range d.constraints {
		parts := strings.Fields(c.String())
		n := len(parts)
		if n < 5 || !slices.Contains(parts[1:n-1], v.element()) || parts[0] != "0" && parts[0] != "1" || strings.Contains(parts[n-1], "_") ||
			!slices.ContainsFunc(d.scalars(), func(w *variable) bool { return strings.TrimSuffix(parts[n-1], "-1") == w.name }) {
			continue
		}
		if parts[n-2] == "<" {
			return parts[0], parts[n-1] + "-1"
		}
		return parts[0], parts[n-1]
	}
	return "", ""
}

// requireGraph turns the promises about the graph into predicates.
func (d *draft) requireGraph() {
	u, v, vertices := d.edges()
	if u == nil {
		return
	}
	g := d.graph
	pair := u.element() + ", " + v.element()
	state := func(constraint string, sources ...[]*sentence) {
		d.require(sources[0][0], constraint)
		for _, s := range slices.Concat(sources...) {
			s.use(s.all())
		}
	}
	promise := func(predicate string, sources ...[]*sentence) {
		state(predicate+"("+vertices+", "+pair+")", sources...)
	}
	count, _ := d.show(*u.loop.size())
	_, last, _ := strings.Cut(vertices, "..")
	declaring := d.sentences[u.loop.at : u.at+1]
	spans := count == strings.TrimSuffix(last, "-1")+"-1" && (declaring[0].block || slices.ContainsFunc(d.sentences[u.loop.at:min(u.at+3, len(d.sentences))], saysEdge.in))
	directed := g.directed && !g.undirected
	switch {
	case spans && g.tree != nil:
		promise("tree", g.tree, g.connected, g.noLoops, g.noRepeats, g.acyclic)
		return
	case spans && g.connected != nil:
		promise("tree", g.connected, g.noLoops, g.noRepeats, g.acyclic)
		return
	}
	loopless := slices.ContainsFunc(d.constraints, func(c constraint) bool {
		return strings.Contains(c.String(), u.element()+" != "+v.element()) || strings.Contains(c.String(), u.element()+" < "+v.element())
	})
	switch {
	case g.noRepeats != nil && (loopless || g.noLoops != nil) && directed:
		promise("simple_directed", g.noRepeats, g.noLoops)
	case g.noRepeats != nil && (loopless || g.noLoops != nil):
		promise("simple", g.noRepeats, g.noLoops)
	case g.noRepeats != nil && directed:
		state("distinct("+pair+")", g.noRepeats)
	case g.noRepeats != nil:
		state("distinct(min("+pair+"), max("+pair+"))", g.noRepeats)
	case g.noLoops != nil:
		state(u.element()+" != "+v.element(), g.noLoops)
	}
	if g.connected != nil && !directed {
		promise("connected", g.connected)
	}
	if g.acyclic != nil && directed {
		promise("dag", g.acyclic)
	} else if g.acyclic != nil {
		promise("forest", g.acyclic)
	}
}
