package kattis

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// parseMarkdown reads headings, lists, tables, fenced code, code spans, emphasis by
// stars, pictures and formulas. A statement may as well be plain text, so the rest of Markdown
// is left out: indentation, a_i, <b>, [1](2) and "> 0" all stay as they are written.
func parseMarkdown(source []byte) ast.Node {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized[parser.BlockParser](markedBlock{parser.NewListParser()}, 1),
			util.Prioritized(parser.NewListItemParser(), 2),
			util.Prioritized[parser.BlockParser](markedBlock{parser.NewATXHeadingParser()}, 3),
			util.Prioritized[parser.BlockParser](markedBlock{parser.NewFencedCodeBlockParser()}, 4),
			util.Prioritized[parser.BlockParser](paragraph{parser.NewParagraphParser()}, 5)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized[parser.InlineParser](formulaParser{}, 2),
			util.Prioritized[parser.InlineParser](pictureParser{}, 3),
			util.Prioritized[parser.InlineParser](starParser{parser.NewEmphasisParser()}, 4)),
		parser.WithExtensions(extension.NewTableParser()),
	).Parse(source)
}

// A paragraph may be indented by any amount, since indented code is left out.
type paragraph struct{ parser.BlockParser }

func (paragraph) CanAcceptIndentedLine() bool { return true }

// A markedBlock does not start at a line such as "###" or "* * *", which is a row of a picture.
type markedBlock struct{ parser.BlockParser }

func (b markedBlock) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); len(bytes.Trim(line, "#*+-~. \t\n")) == 0 {
		return nil, parser.NoChildren
	}
	return b.BlockParser.Open(parent, reader, pc)
}

// A starParser reads emphasis, but leaves the star in a*b and in '*'.
type starParser struct{ parser.InlineParser }

func (starParser) Trigger() []byte { return []byte{'*'} }

func (p starParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	before := block.PrecedingCharacter()
	after, _ := utf8.DecodeRune(line[1:])
	isOperand := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	isQuote := func(r rune) bool { return unicode.Is(unicode.Quotation_Mark, r) }
	if isOperand(before) && isOperand(after) || isQuote(before) && isQuote(after) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

// A formula is TeX, in which nothing is Markdown.
type formula struct {
	ast.BaseInline
	tex       string
	displayed bool
}

var formulaKind = ast.NewNodeKind("Formula")

func (*formula) Kind() ast.NodeKind { return formulaKind }

func (f *formula) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(f, nil) }

// formulaPattern has no space inside single dollars, so that "5$ or 6$" is text.
var formulaPattern = lazy.Regexp(`(?s)\A(?:\$\$\$(.+?)\$\$\$|\$\$(?P<displayed>.+?)\$\$|\\\[(?P<displayed>.+?)\\\]` +
	`|\\\((.+?)\\\)|\$([^$\s](?:[^$]*[^$\s\\])?)\$)`)

type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$', '\\'} }

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	for group, tex := range block.FindSubMatch(formulaPattern()) {
		if group > 0 && len(tex) > 0 {
			f := &formula{tex: string(tex), displayed: formulaPattern().SubexpNames()[group] == "displayed"}
			f.Init(f)
			return f
		}
	}
	return nil
}

// A picture is ![TEXT](LINK), perhaps with a title. Goldmark would read links along with it.
type picture struct {
	ast.BaseInline
	link string
}

var pictureKind = ast.NewNodeKind("Picture")

func (*picture) Kind() ast.NodeKind { return pictureKind }

func (p *picture) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(p, nil) }

var picturePattern = lazy.Regexp(`\A!\[[^\]]*\]\(\s*(?:<([^>]+)>|([^)"]+?))\s*(?:"[^"]*"\s*)?\)`)

type pictureParser struct{}

func (pictureParser) Trigger() []byte { return []byte{'!'} }

func (pictureParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	m := block.FindSubMatch(picturePattern())
	if m == nil {
		return nil
	}
	p := &picture{link: string(bytes.Join(m[1:], nil))}
	p.Init(p)
	return p
}
