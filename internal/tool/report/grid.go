package report

import (
	"slices"
	"unicode/utf8"
)

// A Grid is a table of characters or numbers. Its rows may differ in length.
type Grid struct {
	Name string
	Rows [][]string
}

// MaxGridSide is the most rows or columns of a grid that is drawn.
const MaxGridSide = 24

const (
	cellSide     = 20
	maxCellChars = 4
	shades       = 6 // the classes shade0 to shade5
)

type gridDrawing struct {
	Width, Height, CellWidth, CellHeight int
	Cells                                []cell
}

type cell struct {
	X, Y, TextX, TextY, Shade int
	Text                      string
}

// extent returns the most cells in a row, and the most characters in a cell.
func (g Grid) extent() (columns, chars int) {
	for _, row := range g.Rows {
		columns = max(columns, len(row))
		for _, text := range row {
			chars = max(chars, utf8.RuneCountInString(text))
		}
	}
	return columns, chars
}

func (g Grid) isReadable() bool {
	columns, chars := g.extent()
	return columns > 0 && max(columns, len(g.Rows)) <= MaxGridSide && chars <= maxCellChars
}

// draw shades the cells by symbol, if there are few symbols.
func (g Grid) draw() *gridDrawing {
	symbols := append(slices.Concat(g.Rows...), ".")
	slices.Sort(symbols)
	symbols = slices.Compact(symbols)
	// A dot is an empty cell by convention, and takes the blank shade.
	dot := slices.Index(symbols, ".")
	symbols = append([]string{"."}, slices.Delete(symbols, dot, dot+1)...)

	columns, chars := g.extent()
	width := max(cellSide, 8*chars+6)
	d := &gridDrawing{Width: columns * width, Height: len(g.Rows) * cellSide, CellWidth: width, CellHeight: cellSide}
	for y, row := range g.Rows {
		for x, text := range row {
			c := cell{X: x * width, Y: y * cellSide, TextX: x*width + width/2, TextY: y*cellSide + cellSide/2, Text: text}
			if len(symbols) <= shades {
				c.Shade = slices.Index(symbols, text)
			}
			d.Cells = append(d.Cells, c)
		}
	}
	return d
}
