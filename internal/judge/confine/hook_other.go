//go:build !linux || !(amd64 || arm64)

package confine

import (
	"errors"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

func newHook() (runner.Confine, error) {
	return nil, errors.New("that needs Linux on amd64 or arm64")
}
