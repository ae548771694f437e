package suite

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/judge/suspect"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Regenerate makes the tests of a manifest again; from is its path or its folder.
// Each test that comes out different is a Problem. The manifest supplies r's Where
// and Subtask, and its Grammar and Dir if those are empty. No page is written.
func Regenerate(ctx context.Context, from string, r Request) (*Result, error) {
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		from = filepath.Join(from, ManifestName)
	}
	if err := folder.Recover(filepath.Dir(from)); err != nil {
		return nil, err
	}
	m, err := ReadManifest(from)
	if err != nil {
		return nil, err
	}
	warnings := suspect.Settings(r.Judging)
	if m.SamplerVersion > draw.Version {
		warnings = append(warnings, fmt.Sprintf(
			"the manifest is from version %d of the sampler, and this is version %d", m.SamplerVersion, draw.Version))
	}
	r.Dir, r.Where, r.Subtask = cmp.Or(r.Dir, filepath.Dir(from)), m.Where, m.Subtask
	g, err := r.findGrammar(m, filepath.Dir(from))
	if err != nil {
		return nil, err
	}
	job, err := r.open(ctx, g)
	if err != nil {
		return nil, err
	}
	result := &Result{Dir: r.Dir, Manifest: m, From: from, Reach: reachOf(), Warnings: warnings}
	return result, job.restore(ctx, result)
}

// restore adds the files that the folder lacks, and with Force replaces those that differ.
func (j *Job) restore(ctx context.Context, result *Result) error {
	r := j.request
	update, err := folder.Begin(r.Dir, r.Force)
	if err != nil {
		return err
	}
	defer update.Close()
	update.Shared = true
	var differences []Problem
	restore := func(t *Test, name, digest string, data []byte) error {
		switch path := update.Path(name); {
		case update.Holds(name, digest):
			update.Keep(name)
		case data == nil:
		case r.Force || atomicfile.Vacant(path) == nil:
			return update.Write(name, data)
		default:
			message := path + " differs from what was made; pass --force to replace it"
			differences = append(differences, Problem{Test: t.Name, Message: message})
		}
		return nil
	}
	result.Problems, err = j.makeEach(ctx, result.Manifest, func(t *Test, made made) error {
		if t.AnswerSHA256 == "" && atomicfile.Vacant(update.Path(t.Name)) == nil {
			update.Keep(t.AnswerName()) // the user's, for an input that was only deleted
		}
		if err := restore(t, t.Name, t.SHA256, made.input); err != nil {
			return err
		}
		if !update.Has(t.Name) && !update.Holds(t.Name, t.SHA256) {
			return nil // the answer is not that of the input there
		}
		return restore(t, t.AnswerName(), t.AnswerSHA256, made.answer)
	})
	if result.Problems = append(result.Problems, differences...); err != nil {
		return err
	}
	if len(result.Problems) == 0 && atomicfile.Vacant(r.manifestPath()) == nil {
		if err := r.stageManifest(update, result.Manifest); err != nil {
			return err
		}
	}
	warnings, err := update.Commit(ctx)
	result.Warnings = append(result.Warnings, warnings...)
	return err
}

// findGrammar compiles r.Grammar, or else the file that the manifest in dir names,
// or else its copy of that. It leaves r.Grammar naming the one that it took.
func (r *Request) findGrammar(m *Manifest, dir string) (*core.Grammar, error) {
	if r.Grammar != "" {
		return r.Load(r.Grammar)
	}
	r.Grammar = filepath.Join(dir, filepath.FromSlash(m.Grammar))
	if info, err := os.Stat(r.Grammar); err == nil && info.Mode().IsRegular() {
		return r.Load(r.Grammar)
	}
	r.Log("using the manifest's copy of the grammar")
	r.Grammar = "-"
	return core.FromText(m.Source)
}
