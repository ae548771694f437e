//go:build amd64 || arm64

package confine

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/process"
)

// contestPackages are compiled ahead. A program may import others, at the cost of
// compiling them in each build.
const contestPackages = "bufio bytes cmp container/heap container/list fmt maps math math/big math/bits math/rand os slices sort strconv strings"

// lendGoLibrary spares a confined build the many seconds that the standard library
// takes to compile. It compiles the library into a cache that holds nothing else,
// links the build's own cache to that, and returns the folders to make readable.
// Go takes a cache entry that it cannot write for a miss. If a step here fails,
// the build is only slower.
func lendGoLibrary(roots []string, cache string) []string {
	dir, err := os.UserCacheDir()
	if err != nil || len(roots) == 0 || os.Mkdir(cache, 0o700) != nil {
		return nil
	}
	library := filepath.Join(dir, "ccfg", "go-library")
	compile := exec.Command(filepath.Join(roots[0], "bin", "go"), strings.Fields("build "+contestPackages)...)
	compile.Dir, compile.Env = cache, []string{"GOCACHE=" + library, "CGO_ENABLED=0", "GOWORK=off", "GOTOOLCHAIN=local"}
	if process.Run(context.Background(), compile) != nil {
		return nil
	}
	shards, _ := os.ReadDir(library)
	for _, shard := range shards {
		if shard.IsDir() {
			_ = os.Symlink(filepath.Join(library, shard.Name()), filepath.Join(cache, shard.Name()))
		}
	}
	return []string{library}
}
