package report

import "io"

// Build is the outcome of a problem's build, in words.
type Build struct {
	Title              string
	OK                 bool
	Tests, TimeLimit   string
	Columns            []string
	Rows               []BuildRow
	Problems, Warnings []string
}

// A BuildRow is a solution. Its first cell names it.
type BuildRow struct {
	Cells []string
	// Surprise is how it differs from what was expected, and Failure is the test that gives its verdict.
	Surprise, Failure string
}

// BuildMark is in every page that WriteBuild writes, so that the next build can tell it from a file of the user's.
const BuildMark = `<main id="ccfg-build">`

// WriteBuild writes the page that shows each solution against what is expected of it.
func WriteBuild(w io.Writer, b *Build) error { return write(w, "build.html", b) }
