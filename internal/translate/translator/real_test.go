package translator

import (
	"errors"
	"io/fs"
	"testing"
	"time"

	"github.com/ccfg-lang/ccfg-go/grammars"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
	"github.com/ccfg-lang/ccfg-go/internal/translate/llm/llmtest"
)

// TestRealModel requires the conversation to work, whatever the model makes of it.
func TestRealModel(t *testing.T) {
	client, err := llm.New(llm.Config{URL: llmtest.RealURL(t), Timeout: 30 * time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	text, err := fs.ReadFile(grammars.FS(), "problems/parcels/statement.md")
	if err != nil {
		t.Fatal(err)
	}
	result, err := Translate(t.Context(), string(text), Options{Engine: LLM, Model: client, Candidates: 1, Rounds: 2})
	if err != nil && !errors.Is(err, ErrNoTranslation) {
		t.Fatal(err)
	}
	usage := client.Usage()
	if usage.PromptTokens < len(instructions)/10 || usage.ReplyTokens == 0 || usage.Estimated {
		t.Errorf("the server counted %v", usage)
	}
	t.Logf("%v\nresult: %+v\nerror: %v", usage, result, err)
}
