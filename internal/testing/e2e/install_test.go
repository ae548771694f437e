//go:build unix

package e2e

import (
	"runtime"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

// TestInstall installs the last commit in each way that docs/install.md gives. It
// then removes the clone, and uses the binary with an empty environment.
func TestInstall(t *testing.T) {
	t.Parallel()
	for _, way := range []struct{ name, tool, script string }{
		{"git", "go", `CGO_ENABLED=0 GOBIN="$PWD/.." GOFLAGS=-buildvcs=true go install -trimpath ./cmd/ccfg`},
		{"archive", "goreleaser", `
			# One target is enough here, and each takes as long as all the other tests.
			sed -e 's/goos: \[.*/goos: [` + runtime.GOOS + `]/' -e 's/goarch: \[.*/goarch: [` + runtime.GOARCH + `]/' .goreleaser.yaml > ../one.yaml
			goreleaser release --snapshot --clean --config ../one.yaml
			tar -xzf dist/ccfg_*.tar.gz -C .. ccfg LICENSE docs/install.md`},
	} {
		t.Run(way.name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("builds everything afresh")
			}
			s := newShell(t)
			s.needs("git", way.tool)
			s.env = append(s.env, "REPOSITORY="+testenv.Root(t))
			if _, status := s.try(`git clone -q "file://$REPOSITORY" clone`); status != 0 {
				t.Skip("needs the sources in a git repository")
			}
			s.run("cd clone\n" + way.script + "\ncd .. && rm -rf clone")

			s.run("env -i ./ccfg --version", "ccfg v")
			s.run("env -i ./ccfg init tree")
			s.run("env -i ./ccfg gen problem.ccfg --size small --seed 1 > 1.in")
			s.run("env -i ./ccfg validate problem.ccfg 1.in")
			s.write("statement.txt", "Input\nThe only line contains one integer n (1 <= n <= 100).\n")
			s.run("env -i ./ccfg translate statement.txt", "1 <= n <= 100")
		})
	}
}
