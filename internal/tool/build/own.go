package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/match"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
	"github.com/ccfg-lang/ccfg-go/internal/judge/testset"
	"github.com/ccfg-lang/ccfg-go/internal/tool/problem"
	"github.com/ccfg-lang/ccfg-go/internal/tool/suite"
	"github.com/ccfg-lang/ccfg-go/internal/translate/statement"
)

// The tests that the setter supplies: samples, hand-made tests, and the output of generators.

// A supply is a test whose bytes are yet to be got.
type supply struct {
	*Test
	// key changes whenever the bytes may.
	key   func() string
	fetch func(context.Context) ([]byte, error)
	// maker is nil unless the test is Generated.
	maker *generator
}

// A fault is what is wrong with one of the setter's tests. It does not stop the others from being checked.
type fault struct{ error }

// checked is what validating an input has shown.
type checked struct {
	SHA256   string
	Bytes    int64
	Subtasks []string
	Mended   bool
}

// mostKept bounds a test of the setter's that stands in the manifest itself.
const mostKept = 64 << 10

func (b *builder) addOwnTests(ctx context.Context) error {
	generated, err := b.generated(ctx)
	if err != nil {
		return err
	}
	supplies := slices.Concat(b.examples(), b.files(Sample, b.File.Samples), b.files(HandMade, b.File.Tests), generated)
	type outcome struct {
		checked
		fault error
	}
	work := func(ctx context.Context, s supply) (outcome, error) {
		c, err := b.obtain(ctx, s)
		if f, ok := errors.AsType[fault](err); ok {
			return outcome{fault: f}, nil
		}
		return outcome{checked: c}, err
	}
	var inputs suspect.Inputs
	var mended []string
	err = parallel.Ordered(ctx, b.Judging.Jobs, slices.Values(supplies), work, func(s supply, o outcome) error {
		switch b.bar.Status(s.From); {
		case s.maker != nil && s.maker.isReported:
		case o.fault != nil:
			b.result.Problems = append(b.result.Problems, suite.Problem{Test: s.From, Message: o.fault.Error()})
			if s.maker != nil {
				s.maker.isReported = true
			}
		default:
			if b.tests = append(b.tests, s.Test); s.Kind != Sample { // a sample may well be an example too
				inputs.Add(s.From, s.SHA256)
			}
			if o.Mended && s.maker != nil {
				mended = append(mended, "the output of "+s.maker.Run.Value)
			} else if o.Mended {
				mended = append(mended, s.From)
			}
		}
		return nil
	})
	if b.warn(inputs.Warnings()...); mended != nil {
		b.warnf("the spacing or the line ends of these are mended in their copies: %s", folder.List(slices.Compact(mended)))
	}
	if err == nil && b.result.Problems != nil {
		return errWithheld
	}
	return err
}

// examples are those of the statement, unless they show dialogues.
func (b *builder) examples() (list []supply) {
	if b.comparer.Interactive || b.Statement.Text == "" {
		return nil
	}
	for i, example := range statement.Parse(b.Statement.Text).Examples {
		t := b.newTest(Sample, fmt.Sprint("example-", i+1), fmt.Sprintf("example %d of %s", i+1, b.Statement.Path))
		if example.Output != "" {
			t.given, t.givenIn = []byte(example.Output), t.From
		}
		fetch := func(context.Context) ([]byte, error) { return []byte(example.Input), nil }
		list = append(list, supply{Test: t, key: func() string { return example.Input }, fetch: fetch})
	}
	return list
}

func (b *builder) newTest(kind Kind, stem, from string) *Test {
	return &Test{Kind: kind, Test: suite.Test{Name: b.newName(stem), From: from, Flags: []string{}}}
}

func stemOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func (b *builder) files(kind Kind, patterns []problem.Text) (list []supply) {
	paths, warnings := problem.Inputs(patterns)
	b.warn(warnings...)
	prefix := map[Kind]string{Sample: "sample ", HandMade: "hand "}[kind]
	for _, path := range paths {
		if below, err := filepath.Rel(Dir, path); err == nil && filepath.IsLocal(below) {
			continue // or each build would take in the last one's tests
		}
		t := b.newTest(kind, suite.Slug(prefix+stemOf(path)), filepath.ToSlash(path))
		digest := func() string { return folder.DigestOf(path) }
		list = append(list, supply{Test: t, key: digest, fetch: func(context.Context) ([]byte, error) {
			if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
				return nil, fault{fmt.Errorf("%s is not a regular file", path)}
			}
			input, err := os.ReadFile(path)
			if err != nil {
				return nil, fault{err}
			}
			return input, nil
		}})
	}
	return list
}

// readGiven takes the answer beside a test's file, if there is one.
func (t *Test) readGiven() error {
	file := testset.At(filepath.FromSlash(t.From))
	if t.Kind == Generated || t.given != nil || !file.HasAnswer() {
		return nil
	}
	answer, err := file.Answer()
	if text, decodeErr := textfile.Decode(answer); decodeErr == nil {
		answer = []byte(text)
	}
	t.given, t.givenIn = append([]byte{}, answer...), file.AnswerPath
	return err
}

// obtain completes a test. It neither fetches nor validates one that the folder holds.
func (b *builder) obtain(ctx context.Context, s supply) (c checked, err error) {
	if err := s.readGiven(); err != nil {
		return c, fault{err}
	}
	key := keyOf("test", b.grammarKey, s.key())
	c, _ = recall[checked](b.cache, key)
	if s.inputPath = b.inPlace(s.Name, c.SHA256); s.inputPath == "" {
		if c, err = b.fetch(ctx, s); err != nil {
			if s.maker != nil {
				s.maker.hasFailed.Store(true)
			}
			return c, err
		}
		note(b.cache, key, c)
	}
	if s.SHA256, s.Bytes, s.Subtasks = c.SHA256, c.Bytes, c.Subtasks; c.Bytes <= mostKept {
		var input []byte
		input, err = os.ReadFile(s.inputPath)
		s.Literal = suite.LiteralOf(input)
	}
	return c, err
}

func (b *builder) fetch(ctx context.Context, s supply) (c checked, err error) {
	raw, err := s.fetch(ctx)
	if err != nil {
		return c, err
	}
	input, err := match.Fix(ctx, b.Grammar.Program(), raw)
	if invalid, ok := errors.AsType[*match.Error](err); ok {
		what := "invalid"
		if invalid.Undecided {
			what = "undecided"
		}
		if s.maker != nil {
			return c, s.maker.faultf(s.From, "prints a test that is %s at %d:%d: %s",
				what, invalid.Line, invalid.Column, invalid.Message)
		}
		return c, fault{fmt.Errorf("%s:%d:%d: %s: %s", s.From, invalid.Line, invalid.Column, what, invalid.Message)}
	} else if err != nil {
		return c, err
	}
	c.Bytes, c.Mended = int64(len(input)), !bytes.Equal(input, raw)
	if c.Subtasks, err = b.subtasks.Meeting(ctx, input, ""); err == nil {
		s.inputPath, c.SHA256, err = b.store(s.Name, input)
	}
	return c, err
}
