package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"
)

// version is set by the linker in a release. Otherwise Go derives one from git.
var version string

type rootFlags struct {
	Version versionFlag `help:"Print the version."`
}

type versionFlag bool

// BeforeReset runs before kong asks for a command.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	fmt.Fprintf(app.Stdout, "ccfg %s (%s, %s/%s)\n", cmp.Or(version, built, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	app.Exit(exitYes)
	return nil
}
