//go:build amd64 || arm64

package confine

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const launcherName = "ccfg-confine"

// The launcher runs in init, so that no program or test that confines can forget
// to call it, and because init is bound to the main thread: the restrictions
// apply to one thread, the one that then calls exec.
func init() {
	if len(os.Args) > 2 && os.Args[0] == launcherName {
		fmt.Fprintln(os.Stderr, launch(os.Args[1], os.Args[2:]))
		os.Exit(125)
	}
}

// launch returns only if it failed.
func launch(encoded string, args []string) error {
	var p policy
	if err := json.Unmarshal([]byte(encoded), &p); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	if err := restrictFiles(p); err != nil {
		return err
	}
	// A descriptor that our own parent left open would be a way round the rules.
	if err := unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return os.NewSyscallError("close_range", err)
	}
	var noCapabilities [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &noCapabilities[0]); err != nil {
		return os.NewSyscallError("capset", err)
	}
	if err := newFilter(p.Build).install(); err != nil {
		return err
	}
	return os.NewSyscallError("exec", syscall.Exec(p.Path, args, os.Environ()))
}

// system lists, as patterns, what compilers and runtimes read outside their own folders.
var system = []string{
	"/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store",
	"/usr/bin", "/usr/lib*", "/usr/include", "/usr/share", "/usr/*-linux-*",
	"/usr/local/bin", "/usr/local/lib*", "/usr/local/include",
	"/etc/ld.so.cache", "/etc/ld.so.conf*", "/etc/localtime", "/etc/java*", "/etc/python*", "/etc/pypy*",
	"/dev/zero", "/dev/random", "/dev/urandom",
	"/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu",
}

func restrictFiles(p policy) error {
	readable := slices.Clone(p.Read)
	for _, pattern := range system {
		matches, _ := filepath.Glob(pattern)
		readable = append(readable, matches...)
	}
	rules := []landlock.Rule{landlock.RWFiles("/dev/null"), landlock.RWDirs(p.Dir).IgnoreIfMissing()}
	for _, path := range readable {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			rules = append(rules, landlock.RODirs(path))
		} else if err == nil {
			rules = append(rules, landlock.ROFiles(path))
		}
	}
	// Every version guards files, and the filter makes up for what old ones lack.
	ruleset, flags, err := landlock.V6.BestEffort().NewRulesetFD(rules...)
	if err != nil {
		return err
	}
	if ruleset < 0 {
		return errors.New("that needs Landlock, which Linux has from 5.13 if it is enabled")
	}
	return os.NewSyscallError("landlock_restrict_self", ll.LandlockRestrictSelf(ruleset, flags))
}
