// Package confine builds and runs code that a model wrote, without the user's
// files, the network or the environment's secrets.
//
// Go cannot act between fork and exec, so the command is rewritten to start this
// same executable, which restricts itself with Landlock and seccomp and then
// becomes the program. If any step fails, the program is not started.
package confine

import (
	"errors"
	"fmt"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// ErrUnavailable reports a system that cannot confine a process.
var ErrUnavailable = errors.New("this system cannot confine code that a model wrote")

// New returns the hook for a runner.Builder, after proving that it works here.
func New() (runner.Confine, error) {
	hook, err := newHook()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return hook, nil
}
