package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/base/parallel"
	"github.com/ccfg-lang/ccfg-go/internal/judge/judging"
)

type seedFlag struct {
	Seed *seedValue `placeholder:"N" help:"Seed of all random choices. Random by default, and then reported."`
}

// seed returns --seed, or else draws one and reports it, once.
func (f *seedFlag) seed() uint64 {
	if f.Seed == nil {
		// 32 bits are short to retype, and exact for every reader of JSON.
		f.Seed = new(seedValue(rand.Uint32()))
		fmt.Fprintf(os.Stderr, "seed %d\n", *f.Seed)
	}
	return uint64(*f.Seed)
}

// seedValue is always decimal; kong would read the 010 of `seq -w` as 8.
type seedValue uint64

func (s *seedValue) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not a whole number from 0 to 2^64-1", text)
	}
	*s = seedValue(n)
	return nil
}

type jobsFlag struct {
	Jobs jobCount `short:"j" placeholder:"N" help:"How much to run at once; the results are the same. One for each core by default."`
}

func (f *jobsFlag) jobs() int {
	if f.Jobs == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return int(f.Jobs)
}

type jobCount int

func (j *jobCount) UnmarshalText(text []byte) error {
	const most = 4096
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 1 || n > most {
		return fmt.Errorf("%q is not a number from 1 to %d", text, most)
	}
	*j = jobCount(n)
	return nil
}

type shardFlag struct {
	Shard parallel.Shard `placeholder:"I/N" help:"Do only the I-th of N disjoint parts, from 0. Give every part the same --seed."`
}

// checkSeed refuses parts that would each draw a seed of their own.
func (f *shardFlag) checkSeed(seed *seedValue) error {
	if f.Shard.Count > 1 && seed == nil {
		return errors.New("--shard needs a --seed, the same for every part")
	}
	return nil
}

// duration is a positive time, with a unit or in plain seconds. Zero means not given.
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := judging.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

// byteSize is a positive size. As on judges, a KB is 1024 bytes. Zero means not given.
type byteSize int64

func (s *byteSize) UnmarshalText(text []byte) error {
	n, err := judging.ParseSize(string(text))
	*s = byteSize(n)
	return err
}
