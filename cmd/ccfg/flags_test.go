package main

import (
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
)

func TestSharedFlags(t *testing.T) {
	var flags struct {
		seedFlag
		jobsFlag
		shardFlag
		Time duration
		Size byteSize
	}
	parse := func(line string) error {
		_, err := kong.Must(&flags).Parse(strings.Fields(line))
		return err
	}
	if err := parse("--seed 010 -j 3 --shard 1/4 --time 1.5 --size 2MB"); err != nil {
		t.Fatal(err)
	}
	if flags.seed() != 10 || flags.jobs() != 3 || flags.Shard != (parallel.Shard{Index: 1, Count: 4}) ||
		flags.Time != duration(1500*time.Millisecond) || flags.Size != 2<<20 {
		t.Errorf("got %+v", flags)
	}
	for _, bad := range []string{
		"--seed=-1", "--jobs=0", "--shard=4/4", "--time=0", "--time=-1s", "--time=1m5", "--time=soon",
		"--size=0", "--size=MB", "--size=1BK", "--size=NaN", "--size=1e30",
	} {
		if parse(bad) == nil {
			t.Errorf("%s was accepted", bad)
		}
	}
}
