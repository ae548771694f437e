//go:build amd64 || arm64

package confine

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// A policy is what the launcher is told.
type policy struct {
	Read  []string
	Dir   string
	Build bool
	Path  string
}

func newHook() (runner.Confine, error) {
	trial := exec.Command("/bin/sh", "-c", ":")
	if err := launchWith(trial, policy{}); err != nil {
		return nil, err
	}
	if output, err := trial.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s (%w)", strings.TrimSpace(string(output)), err)
	}
	return hook, nil
}

func hook(cmd *exec.Cmd, access runner.Access) error {
	p := policy{Read: access.Read, Dir: access.Dir, Build: access.Build}
	cmd.Env = append(withoutInherited(cmd.Environ()), "TMPDIR="+access.Dir)
	if access.Build && access.Language == runner.Go {
		cache := filepath.Join(access.Dir, "go-cache")
		p.Read = slices.Concat(p.Read, lendGoLibrary(access.Read, cache))
		cmd.Env = append(cmd.Env, "GOCACHE="+cache, "GOTOOLCHAIN=local", "GOPROXY=off")
	}
	return launchWith(cmd, p)
}

func launchWith(cmd *exec.Cmd, p policy) error {
	p.Path = cmd.Path
	encoded, err := json.Marshal(p)
	// Unlike os.Executable, this name survives an upgrade of the running program.
	cmd.Path, cmd.Args = "/proc/self/exe", append([]string{launcherName, string(encoded)}, cmd.Args...)
	return err
}

// harmless names the variables that may be inherited. All but the first line are
// the runner's own, listed in case the user has set the same values.
var harmless = []string{
	"PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ",
	"CGO_ENABLED", "GOWORK", "PYTHONHASHSEED", "PYTHONDONTWRITEBYTECODE", "OPENBLAS_NUM_THREADS", "ONLINE_JUDGE",
}

// withoutInherited keeps what the runner added. No list of names could find every key.
func withoutInherited(env []string) []string {
	inherited := os.Environ()
	return slices.DeleteFunc(env, func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(inherited, setting) && !slices.Contains(harmless, name)
	})
}
