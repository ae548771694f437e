package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/lang/paperjson"
	"github.com/ccfg-lang/ccfg-go/internal/lang/source"
	"github.com/ccfg-lang/ccfg-go/internal/lang/syntax"
)

type fmtCmd struct {
	Grammars []string `arg:"" name:"grammar" help:"Files in .ccfg or the paper's JSON; - is standard input."`
	Write    bool     `short:"w" xor:"mode" help:"Rewrite the files. NAME.json is kept, and NAME.ccfg is written beside it."`
	Check    bool     `xor:"mode" help:"List the files that would change, and exit 1 if there are any."`
	Force    bool     `help:"With -w, overwrite the NAME.ccfg beside a NAME.json."`
}

func (*fmtCmd) Help() string {
	return `Comments are kept. Only the form is checked; ccfg check finds the other errors.

Examples:

    ccfg fmt -w problem.ccfg
    ccfg fmt paper.json > problem.ccfg`
}

func (c *fmtCmd) Run(ctx context.Context) error { return reportEach(ctx, c.Grammars, c.format) }

func (c *fmtCmd) format(path string) error {
	name, input := "<stdin>", io.NopCloser(stdin)
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		name, input = path, f
	} else if c.Write {
		return errors.New("-w cannot rewrite standard input")
	}
	data, err := source.Read(name, input)
	_ = input.Close() // it was only read, and Windows cannot replace an open file
	if err != nil {
		return err
	}
	file, text, list := source.Parse(name, data)
	if list.HasErrors() {
		return list
	}
	for _, warning := range list {
		fmt.Fprintln(os.Stderr, warning)
	}
	canonical := syntax.Format(file)
	switch {
	case !c.Write && !c.Check:
		_, err = os.Stdout.WriteString(canonical)
	case canonical == string(data):
	case c.Check:
		fmt.Println(name)
		err = &exitError{status: exitNo}
	case paperjson.Is(text):
		// The JSON may hold more than the grammar, such as the statement.
		target := strings.TrimSuffix(path, filepath.Ext(path)) + ".ccfg"
		if err = atomicfile.WriteBytes(target, []byte(canonical), c.Force); err == nil {
			fmt.Fprintln(os.Stderr, "wrote", target)
		}
	default:
		err = atomicfile.WriteBytes(path, []byte(canonical), true)
	}
	return err
}
