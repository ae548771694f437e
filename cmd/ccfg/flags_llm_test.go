package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

func TestKeyGoesOnlyToItsServer(t *testing.T) {
	tellsIfKeyed := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"%v"}}]}`, r.Header.Get("Authorization") != "")
	})
	usual, other := httptest.NewServer(tellsIfKeyed), httptest.NewServer(tellsIfKeyed)
	defer usual.Close()
	defer other.Close()
	t.Setenv("CCFG_LLM_KEY", "key")
	for _, tc := range []struct{ variable, flag, want string }{
		{usual.URL, "", "true"},
		{usual.URL, usual.URL + "/v2", "true"},
		{"", other.URL, "true"},
		{usual.URL, other.URL, "false"},
	} {
		t.Setenv("CCFG_LLM_URL", tc.variable)
		client, err := (&llmFlags{LLMURL: tc.flag, LLMModel: "m", LLMNoCache: true}).llmClient()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := client.Ask(t.Context(), llm.Prompt("", "?", 0)); got != tc.want || err != nil {
			t.Errorf("%+v: got %s, %v", tc, got, err)
		}
	}
}
