package kattis

import (
	"fmt"
	"html"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/lazy"
)

// attachments are the pictures and other files that a statement reads.
type attachments struct {
	statement string            // its path
	files     map[string][]byte // by the name beside the package's statement
	names     map[string]string // by the real path
	searched  []string          // the folders of \graphicspath
	err       error             // the first
}

func newAttachments(statement string) *attachments {
	files := map[string][]byte{path.Base(Legacy.layout().statement()): nil}
	return &attachments{statement: statement, files: files, names: map[string]string{}}
}

var (
	// What TeX does not read as commands comes first, so that a reference inside it is passed over.
	texReference = lazy.Regexp(`(?s)\\[%\\]|%[^\n]*|\\verb\|[^|]*\||\\begin\{(?:verbatim|lstlisting|Verbatim)\}.*?` +
		`\\end\{(?:verbatim|lstlisting|Verbatim)\}|` +
		`\\(includegraphics\*?|illustration\s*\{[^{}]*\}|input|include|lstinputlisting|[vV]erbatim[iI]nput)` +
		`\s*(?:\[[^\]]*\]\s*)?\{([^{}#\\]+)\}`)
	graphicsPath = lazy.Regexp(`\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)\s*\}`)

	// pictureTypes are those that LaTeX takes.
	pictureTypes = []string{".png", ".jpg", ".jpeg", ".pdf"}
)

// inLaTeX attaches what a source refers to, and returns it with the names that those have in the package.
func (a *attachments) inLaTeX(text string) string {
	for _, m := range graphicsPath().FindAllStringSubmatch(text, -1) {
		a.searched = append(a.searched, strings.FieldsFunc(m[1], func(r rune) bool { return r == '{' || r == '}' })...)
	}
	text = graphicsPath().ReplaceAllString(text, "")
	return texReference().ReplaceAllStringFunc(text, func(reference string) string {
		m := texReference().FindStringSubmatch(reference)
		command, name := m[1], strings.TrimSpace(m[2])
		switch {
		case command == "":
			return reference
		case command == "input" || command == "include":
			inTurn := func(part []byte) []byte { return []byte(a.inLaTeX(string(unixText(part)))) }
			name = a.attach(name, []string{".tex", ""}, inTurn)
			if command == "include" {
				name = strings.TrimSuffix(name, ".tex")
			}
		case strings.HasPrefix(command, "includegraphics") || strings.HasPrefix(command, "illustration"):
			name = a.picture(name)
		default:
			name = a.attach(name, []string{""}, unixText)
		}
		return strings.TrimSuffix(reference, m[2]+"}") + name + "}"
	})
}

func (a *attachments) picture(reference string) string {
	name := a.attach(reference, append([]string{""}, pictureTypes...), nil)
	if !slices.Contains(pictureTypes, strings.ToLower(path.Ext(name))) && a.err == nil {
		a.err = fmt.Errorf("%s shows %s, which LaTeX cannot; save it as PNG, JPEG or PDF", a.statement, reference)
	}
	return name
}

// linkedPicture is picture for Markdown and HTML, in which a space may be spelled %20.
func (a *attachments) linkedPicture(link string) string {
	if unescaped, err := url.PathUnescape(link); err == nil {
		link = unescaped
	}
	return a.picture(link)
}

// attach finds a file as LaTeX does. It keeps its path if judges allow that.
func (a *attachments) attach(reference string, extensions []string, convert func([]byte) []byte) string {
	for _, dir := range append([]string{""}, a.searched...) {
		for _, extension := range extensions {
			name := path.Join(dir, reference+extension)
			file := filepath.FromSlash(name)
			if !filepath.IsAbs(file) {
				file = filepath.Join(filepath.Dir(a.statement), file)
			}
			if isFile(file) {
				return a.add(name, file, convert)
			}
		}
	}
	if a.err == nil {
		a.err = fmt.Errorf("%s needs the file %.200s, which is not there; "+
			"a package must hold all that its statement shows", a.statement, reference)
	}
	return reference
}

func (a *attachments) add(name, file string, convert func([]byte) []byte) string {
	if known, seen := a.names[realPath(file)]; seen {
		return known
	}
	if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return safeName(part) != part }) {
		name = safeName(path.Base(name))
	}
	name = unusedName(name, a.files)
	a.names[realPath(file)] = name
	data, err := os.ReadFile(file)
	if a.files[name] = data; err != nil && a.err == nil {
		a.err = err
	}
	if convert != nil {
		a.files[name] = convert(data)
	}
	return name
}

var (
	imageTag       = lazy.Regexp(`(?is)<img\s(?:[^>]*?\s)?src\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))[^>]*>`)
	labelledImage  = lazy.Regexp(`!\[([^\]\n]*)\]\[([^\]\n]*)\]`)
	linkDefinition = lazy.Regexp(`(?m)^ {0,3}\[([^\]\n]+)\]:[ \t]*(\S+).*\n?`)
)

// inlineImages rewrites HTML's pictures, and those that Markdown gives by a label, as ![](FILE).
func inlineImages(text string) string {
	inline := func(link string) string { return "![](" + strings.ReplaceAll(link, " ", "%20") + ")" }
	text = imageTag().ReplaceAllStringFunc(text, func(tag string) string {
		return inline(html.UnescapeString(strings.Join(imageTag().FindStringSubmatch(tag)[1:], "")))
	})
	definitions := linkDefinition().FindAllStringSubmatch(text, -1)
	for _, image := range labelledImage().FindAllStringSubmatch(text, -1) {
		for _, d := range definitions {
			if strings.EqualFold(d[1], image[2]) || image[2] == "" && strings.EqualFold(d[1], image[1]) {
				text = strings.NewReplacer(image[0], inline(d[2]), d[0], "").Replace(text)
			}
		}
	}
	return text
}
