package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
)

// readText decodes a text file that a user wrote, or standard input for "-".
func readText(path string) (string, error) {
	read := os.ReadFile
	if path == "-" {
		read = func(string) ([]byte, error) { return io.ReadAll(stdin) }
	}
	data, err := read(path)
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// readStatement is readText for a statement, which is useless if empty or a PDF.
func readStatement(path string) (string, error) {
	text, err := readText(path)
	switch {
	case err != nil:
		return "", err
	case strings.HasPrefix(text, "%PDF-"):
		return "", fmt.Errorf("%s is a PDF; save it as text first, as pdftotext does", path)
	case strings.TrimSpace(text) == "":
		return "", &exitError{exitUndecided, fmt.Errorf("%s: the statement is empty", path)}
	}
	return text, nil
}
