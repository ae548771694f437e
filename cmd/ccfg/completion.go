package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
)

//go:embed completions
var completionScripts embed.FS

type completionCmd struct {
	Shell string   `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
	Words []string `name:"word" hidden:"" sep:"none" help:"A word typed after ccfg; the last is being completed."`
}

func (*completionCmd) Help() string {
	return `Example, for your shell's start-up file:

    eval "$(ccfg completion bash)"
    eval "$(ccfg completion zsh)"     # after compinit
    ccfg completion fish | source`
}

// Run prints a script that calls back with the words typed, so that it never
// falls behind the flags. Given no candidates, the script offers files.
func (c *completionCmd) Run(context.Context) error {
	if len(c.Words) > 0 {
		typed, current := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
		for _, word := range candidates(newParser(commands()).Model.Node, typed, current) {
			if strings.HasPrefix(word, current) {
				fmt.Println(word)
			}
		}
		return nil
	}
	script, err := completionScripts.ReadFile("completions/ccfg." + c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

func candidates(node *kong.Node, typed []string, current string) []string {
	if len(typed) > 0 {
		i := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == typed[0] })
		if i < 0 {
			return nil
		}
		node = node.Children[i]
	}
	var words []string
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		name := "--" + flag.Name
		switch {
		case len(typed) > 0 && typed[len(typed)-1] == name && !flag.IsBool():
			return choices(flag.Value)
		case strings.HasPrefix(current, name+"="):
			for _, choice := range choices(flag.Value) {
				words = append(words, name+"="+choice)
			}
		case strings.HasPrefix(current, "-"):
			words = append(words, name)
		}
	}
	for _, child := range node.Children {
		words = append(words, child.Name)
	}
	if slices.Equal(typed, []string{"init"}) {
		words = append(words, starterNames()...)
	}
	if len(typed) == 1 && len(node.Positional) > 0 {
		words = append(words, choices(node.Positional[0])...)
	}
	return words
}

// choices lists the values of a flag or argument that has a fixed set of them.
func choices(v *kong.Value) []string {
	if v.Enum != "" {
		return slices.DeleteFunc(v.EnumSlice(), func(s string) bool { return s == "" })
	}
	if v.Tag.PlaceHolder == "SHAPE" {
		return draw.ShapeNames()
	}
	if strings.Contains(v.Tag.PlaceHolder, "|") {
		return strings.Split(v.Tag.PlaceHolder, "|")
	}
	return nil
}
