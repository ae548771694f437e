package translate

import (
	"context"

	"github.com/ccfg-lang/ccfg-go/internal/translate/llm"
)

// A Model is a language model, from [Server] or [ModelFunc].
type Model = llm.Model

// Server returns the model of that name on an OpenAI-compatible server, such as
// "http://localhost:11434/v1". The name may be empty if the server has one model,
// and the key if it needs none. Requests time out and are retried, but not cached.
func Server(url, name, key string) (Model, error) {
	client, err := llm.New(llm.Config{URL: url, Model: name, Key: key})
	if err != nil {
		return nil, err
	}
	return client, nil
}

// ModelFunc returns a model that answers with f. After an error it is not asked again.
func ModelFunc(f func(ctx context.Context, prompt string) (reply string, err error)) Model {
	return modelFunc(f)
}

type modelFunc func(context.Context, string) (string, error)

func (f modelFunc) Ask(ctx context.Context, r llm.Request) (string, error) { return f(ctx, r.String()) }
