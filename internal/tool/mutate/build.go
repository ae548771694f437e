package mutate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/base/progress"
	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
	"github.com/ccfg-lang/ccfg-go/internal/tool/mutate/mutant"
)

// An executable runs one mutant.
type executable struct {
	program *runner.Program
	schema  *runner.Program // the build that it shares with others, if any
}

// A batch is the mutants of one build.
type batch []mutant.Mutant

// build returns the executables of those wanted mutants that build. Every shard
// makes the same batches of all mutants, so that each runs the same code.
func (s *Subject) build(ctx context.Context, all, wanted []mutant.Mutant) (map[int]executable, error) {
	bar := progress.Start("building", len(wanted))
	defer bar.Done()
	switch s.language {
	case runner.Python:
		return s.buildPython(ctx, wanted)
	case runner.Java:
		return s.buildJava(ctx, wanted)
	}
	b := &batchBuilder{Subject: s, bar: bar, wanted: map[int]bool{}, built: map[int]executable{}}
	for _, m := range wanted {
		b.wanted[m.ID] = true
	}
	b.schemasWork = sync.OnceValue(func() bool {
		_, err := s.compile(ctx, s.Schema(nil), s.quietFlags()...)
		return err == nil
	})
	for pending := s.batches(all); len(pending) > 0; {
		retries, err := parallel.Map(ctx, s.options.Jobs, pending, b.try)
		if err != nil {
			return nil, err
		}
		pending = slices.Concat(retries...)
	}
	return b.built, nil
}

// batches puts the schemas first, since they take longest.
func (s *Subject) batches(all []mutant.Mutant) []batch {
	// Each build pays for the whole program, but an optimiser is slower than
	// linear in the size of a function.
	limit := max(16<<10, 4*len(s.Text))
	var shared, lone []batch
	weight := limit
	for _, m := range all {
		if m.Weight() == 0 {
			lone = append(lone, batch{m})
			continue
		}
		if weight += m.Weight(); weight > limit {
			shared, weight = append(shared, nil), m.Weight()
		}
		shared[len(shared)-1] = append(shared[len(shared)-1], m)
	}
	return append(shared, lone...)
}

type batchBuilder struct {
	*Subject
	bar         *progress.Bar
	wanted      map[int]bool
	schemasWork func() bool

	mu    sync.Mutex
	built map[int]executable
}

// try builds a batch, or returns the smaller ones to try in its place.
func (b *batchBuilder) try(ctx context.Context, mutants batch) ([]batch, error) {
	if !slices.ContainsFunc(mutants, func(m mutant.Mutant) bool { return b.wanted[m.ID] }) {
		return nil, nil
	}
	isSchema := len(mutants) > 1
	text := b.Apply(mutants[0])
	if isSchema {
		text = b.Schema(mutants)
	}
	program, err := b.compile(ctx, text, b.quietFlags()...)
	if failure, ok := errors.AsType[*runner.CompileError](err); ok && isSchema {
		return b.divide(mutants, failure.Output), nil
	} else if err != nil && !ok {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, m := range mutants {
		if !b.wanted[m.ID] {
			continue
		}
		b.bar.Add(1)
		if isSchema {
			b.built[m.ID] = executable{program.WithEnv(selector(m.ID)), program}
		} else if err == nil {
			b.built[m.ID] = executable{program: program}
		}
	}
	return nil, nil
}

func selector(id int) string { return mutant.SelectorVariable + "=" + strconv.Itoa(id) }

// divide splits a schema that does not build. Only a build of its own can show
// that a mutant is at fault and not its place in the schema.
func (b *batchBuilder) divide(mutants batch, messages string) []batch {
	blamed := errorsIn(messages)
	if len(blamed) == 0 {
		blamed = markedIn(messages) // as the place from which a template was used
	}
	var rest batch
	var parts []batch
	for _, m := range mutants {
		if blamed[m.ID] {
			parts = append(parts, batch{m})
		} else {
			rest = append(rest, m)
		}
	}
	switch {
	case len(parts) > 0:
		return append([]batch{rest}, parts...)
	case b.schemasWork():
		return []batch{rest[:len(rest)/2], rest[len(rest)/2:]}
	default:
		return slices.Collect(slices.Chunk(rest, 1))
	}
}

// errorsIn returns the IDs of the mutants in which GCC or javac places an error.
func errorsIn(messages string) map[int]bool {
	var places strings.Builder
	for line := range strings.Lines(messages) {
		if place, _, isError := strings.Cut(line, ": error"); isError {
			places.WriteString(place + "\n")
		}
	}
	return markedIn(places.String())
}

// markedIn returns the IDs of the mutants that a compiler's messages name.
func markedIn(messages string) map[int]bool {
	ids := map[int]bool{}
	for _, after := range strings.Split(messages, mutant.Marker)[1:] {
		digits := after[:len(after)-len(strings.TrimLeft(after, "0123456789"))]
		if id, err := strconv.Atoi(digits); err == nil {
			ids[id] = true
		}
	}
	return ids
}

// quietFlags keep warnings from naming a mutant, or from failing it under -Werror.
func (s *Subject) quietFlags() []string {
	if s.language == runner.Go {
		return nil
	}
	return []string{"-w"}
}

// precompile returns the flags that make GCC load <bits/stdc++.h> ready parsed,
// which is most of the cost of a small build. The header is cached like any
// build. GCC ignores it where it does not fit, so failure only costs time.
func (s *Subject) precompile(ctx context.Context) []string {
	const header = "bits/stdc++.h"
	if s.language != runner.CPP || !strings.Contains(s.Text, header) {
		return nil
	}
	b := s.options.Builder
	headers := &runner.Builder{
		CacheDir:  b.CacheDir,
		Compilers: map[runner.Language][]string{runner.CPP: append(b.Compiler(runner.CPP), "-x", "c++-header")},
		Flags:     map[runner.Language][]string{runner.CPP: {"-c"}},
	}
	built, err := headers.Build(ctx, runner.SourceFile{Name: header, Language: runner.CPP, Text: []byte("#include <" + header + ">\n")})
	if err != nil {
		return nil
	}
	dir := filepath.Dir(built.Args[0])
	_ = os.Mkdir(filepath.Join(dir, "bits"), 0o777)
	_ = os.Link(built.Args[0], filepath.Join(dir, header+".gch"))
	return []string{"-I", dir}
}
