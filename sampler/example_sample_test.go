package sampler_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/ccfg-lang/ccfg-go/ccfg"
	"github.com/ccfg-lang/ccfg-go/sampler"
)

func ExampleSampler_Write() {
	g := ccfg.MustCompile(`
input:
    n
    a_1 ... a_n
1 <= n <= 10^5
1 <= a_i < a_{i+1} <= 6
`)
	s, err := sampler.New(g, sampler.Options{Size: sampler.Max})
	if err != nil {
		log.Fatal(err)
	}
	if err := s.Write(context.Background(), os.Stdout, 0); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 6
	// 1 2 3 4 5 6
}

func ExampleSampler_FromBytes() {
	g := ccfg.MustCompile("input:\n    l r\n1 <= l < r <= 100\n")
	s, err := sampler.New(g, sampler.Options{})
	if err != nil {
		log.Fatal(err)
	}
	// In a fuzz test, these are the fuzzer's bytes.
	input, err := s.FromBytes(context.Background(), []byte{41, 7})
	fmt.Printf("%q %v\n", input, err)
	// Output: "42 50\n" <nil>
}
