package suite

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
	"github.com/ccfg-lang/ccfg-go/internal/lang/core"
)

// Regenerate makes the tests of a manifest again; from is its path or its folder.
// Each test that comes out different is a Problem. The manifest supplies r's Where
// and Subtask, and its Grammar and Dir if those are empty. No page is written.
func Regenerate(ctx context.Context, from string, r Request) (*Result, error) {
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		from = filepath.Join(from, ManifestName)
	}
	m, err := ReadManifest(from)
	if err != nil {
		return nil, err
	}
	if m.SamplerVersion != draw.Version {
		r.Log(fmt.Sprintf("warning: the manifest is from version %d of the sampler, and this is version %d",
			m.SamplerVersion, draw.Version))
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
	result := &Result{Dir: r.Dir, Manifest: m, From: from, Reach: reachOf()}
	if result.Problems, err = job.write(ctx, m, nil); err != nil {
		return nil, err
	}
	if len(result.Problems) == 0 && atomicfile.Vacant(r.manifestPath()) == nil {
		err = r.saveManifest(m)
	}
	return result, err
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
