package eval

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Row is one line of a JSON Lines file: a labelled problem, or what a model
// wrote for one.
type Row struct {
	Name      string
	Statement string
	Grammar   string // .ccfg text or the paper's JSON
	Samples   []string
	Tests     []string
}

// A Field is a key of the rows that a measurement needs.
type Field string

// The fields.
const (
	GrammarField   Field = "grammar"
	TestsField     Field = "testcase"
	StatementField Field = "description"
)

// Require returns an error unless some row of the file has the field.
func (f Field) Require(file string, rows []Row) error {
	if !slices.ContainsFunc(rows, f.isIn) {
		return fmt.Errorf("%s: no row has a %q", file, f)
	}
	return nil
}

func (f Field) isIn(r Row) bool {
	switch f {
	case GrammarField:
		return r.Grammar != ""
	case TestsField:
		return r.Tests != nil
	}
	return r.Statement != ""
}

// input is a test, written as a string or as {"input": ...}.
type input string

func (in *input) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return json.Unmarshal(data, (*string)(in))
	}
	var test struct{ Input string }
	err := json.Unmarshal(data, &test)
	*in = input(test.Input)
	return err
}

// ParseRows reads JSON Lines, of which blank lines are ignored. The file's name
// is for errors.
func ParseRows(file, text string) ([]Row, error) {
	var rows []Row
	lines := map[string]int{}
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		row, err := parseRow(strings.TrimSpace(line))
		if first := lines[row.Name]; err == nil && first > 0 {
			err = fmt.Errorf("%q is also the name on line %d", row.Name, first)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
		rows, lines[row.Name] = append(rows, row), i+1
	}
	if rows == nil {
		return nil, fmt.Errorf("%s: the file has no rows", file)
	}
	return rows, nil
}

func parseRow(line string) (Row, error) {
	var fields struct {
		Name                     string
		Description, Statement   string
		Grammar                  json.RawMessage
		Samples, Testcase, Tests []input
	}
	err := json.Unmarshal([]byte(line), &fields)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return Row{}, fmt.Errorf("%q cannot hold a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
	}
	switch {
	case err != nil && strings.ContainsAny(line[:min(len(line), len("{ “"))], "“”"):
		return Row{}, errors.New(`typographic quotes are not JSON; use "`)
	case line[0] != '{' || line == "{":
		return Row{}, errors.New("each line must hold one whole JSON object")
	case err != nil:
		return Row{}, fmt.Errorf("not JSON: %w", err)
	case fields.Name == "":
		return Row{}, errors.New(`the row has no "name"`)
	}
	row := Row{Name: fields.Name, Statement: fields.Description + fields.Statement}
	if json.Unmarshal(fields.Grammar, &row.Grammar) != nil {
		row.Grammar = string(fields.Grammar)
	}
	for _, sample := range fields.Samples {
		row.Samples = append(row.Samples, string(sample))
	}
	for _, test := range append(fields.Testcase, fields.Tests...) {
		row.Tests = append(row.Tests, string(test))
	}
	return row, nil
}
