package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// llmFlags name a language model. The key has no flag, since other users of the
// machine can read a command line.
type llmFlags struct {
	LLMURL       string   `name:"llm-url" group:"Language model" placeholder:"URL" help:"An OpenAI-compatible server, such as http://localhost:11434/v1 ($$CCFG_LLM_URL). Its key is read from $$CCFG_LLM_KEY."`
	LLMModel     string   `name:"llm-model" group:"Language model" placeholder:"NAME" env:"CCFG_LLM_MODEL" help:"The model, if the server has several."`
	LLMCommand   string   `name:"llm-command" group:"Language model" placeholder:"CMD" help:"A shell command that reads a prompt and prints a reply, in place of a server."`
	LLMTimeout   duration `name:"llm-timeout" group:"Language model" placeholder:"5m" help:"The longest wait for one reply."`
	LLMMaxTokens int      `name:"llm-max-tokens" group:"Language model" placeholder:"N" help:"The most tokens in one reply; by default the server decides."`
	LLMNoCache   bool     `name:"llm-no-cache" group:"Language model" help:"Neither read nor write cached replies."`
}

var errNoModel = errors.New("this needs a language model: give --llm-url or --llm-command, or set CCFG_LLM_URL")

func (f *llmFlags) hasModel() bool {
	return f.LLMURL != "" || f.LLMCommand != "" || os.Getenv("CCFG_LLM_URL") != ""
}

// llmClient returns the model that the flags name, or errNoModel.
func (f *llmFlags) llmClient() (*llm.Client, error) {
	if !f.hasModel() {
		return nil, errNoModel
	}
	config := llm.Config{
		URL:       f.LLMURL,
		Model:     f.LLMModel,
		Key:       os.Getenv(llm.KeyVariable),
		Command:   f.LLMCommand,
		Timeout:   time.Duration(f.LLMTimeout),
		MaxTokens: f.LLMMaxTokens,
		Log:       func(message string) { fmt.Fprintln(os.Stderr, "llm:", message) },
	}
	switch usual := os.Getenv("CCFG_LLM_URL"); {
	case usual == "" || f.LLMCommand != "":
	case f.LLMURL == "":
		config.URL = usual
	case config.Key != "" && !llm.SameServer(usual, f.LLMURL):
		config.Key = ""
		config.Log("not sending CCFG_LLM_KEY, which belongs to the server in CCFG_LLM_URL")
	}
	if dir, err := os.UserCacheDir(); err == nil && !f.LLMNoCache {
		config.CacheDir = filepath.Join(dir, "ccfg", "llm")
	}
	return llm.New(config)
}

// withModel runs work with the model that the flags name, and then says what was spent on it.
func (f *llmFlags) withModel(work func(llm.Model) error) error {
	client, err := f.llmClient()
	if err != nil {
		return err
	}
	err = work(client)
	if usage := client.Usage(); usage != (llm.Usage{}) {
		fmt.Fprintln(os.Stderr, "llm:", usage)
	}
	return err
}
