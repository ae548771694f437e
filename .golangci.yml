version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      # A failed write to a terminal has nowhere to be reported; results go
      # through buffered writers whose Flush is checked.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # Ollama reads only max_tokens, which go-openai calls deprecated.
      - path: internal/translate/llm/
        text: "SA1019: .*MaxTokens"

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
