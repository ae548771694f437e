// Package report writes results as HTML pages. A page is one file with no
// script, and loads nothing.
package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/plural"
)

//go:embed *.html style.css
var files embed.FS

func write(w io.Writer, name string, page any) error {
	style, err := files.ReadFile("style.css")
	if err != nil {
		return err
	}
	t, err := template.New(name).Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"bytes":  formatBytes,
		"plural": plural.Of,
		"share":  share,
	}).ParseFS(files, name, "head.html")
	if err != nil {
		return err
	}
	var text strings.Builder
	if err := t.Execute(&text, page); err != nil {
		return err
	}
	_, err = io.WriteString(w, strings.ToValidUTF8(text.String(), "\uFFFD"))
	return err
}

func formatBytes(n int64) string {
	switch {
	case n < 1<<10:
		return fmt.Sprintf("%d B", n)
	case n < 1<<20:
		return fmt.Sprintf("%.1f KB", float64(n)/(1<<10))
	default:
		return fmt.Sprintf("%.1f MB", float64(n)/(1<<20))
	}
}

// share returns a whole percentage, for the length of a bar.
func share(part, whole int) int { return 100 * part / max(whole, 1) }
