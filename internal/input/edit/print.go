package edit

// A printer spells a tree, whether or not it is valid.
type printer struct {
	*tree
	out  []byte
	due  bool // a space, before the next text
	room scratch
}

func (t *tree) print(out []byte) []byte {
	p := printer{tree: t, out: out}
	p.body(t.bodyOf(Row{}))
	if p.used() {
		return append(p.out, '\n')
	}
	return p.out
}

// PassText returns all that one pass prints.
func (t *tree) PassText(r Row) []byte {
	p := printer{tree: t}
	p.body(t.bodyOf(r))
	return p.out
}

func (p *printer) used() bool { return len(p.out) > 0 && p.out[len(p.out)-1] != '\n' }

func (p *printer) space() {
	if p.due {
		p.out, p.due = append(p.out, ' '), false
	}
}

func (p *printer) value(c cell) {
	if text := p.view(c, &p.room); len(text) > 0 {
		p.space()
		p.out = append(p.out, text...)
	}
}

func (p *printer) body(b body) {
	for _, it := range b.items {
		switch it.kind {
		case actionItem:
		case textItem:
			p.due = p.due && it.fixed != "\n"
			p.space()
			p.out = append(p.out, it.fixed...)
		case gapItem:
			p.due = p.used()
		case valueItem:
			p.value(p.cells[b.at+it.offset])
		default:
			p.part(b.part(it))
		}
	}
}

func (p *printer) part(part Part) {
	switch {
	case p.cells[part.at+1] == verbatim:
		p.value(p.cells[part.at])
	case part.kind == loopItem:
		for pass := range p.Passes(part) {
			if pass > 0 {
				p.body(body{block: part.between})
			}
			p.body(p.bodyOf(Row{part, pass}))
		}
	default:
		if b, ok := p.inside(part); ok {
			p.body(b)
		}
	}
}
