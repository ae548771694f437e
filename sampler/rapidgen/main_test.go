package rapidgen_test

import (
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedRapid(100)
	m.Run()
}
