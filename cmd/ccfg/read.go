package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/atomicfile"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
)

// readBytes reads a file, or standard input for "-".
func readBytes(path string) ([]byte, error) {
	if path == "-" {
		return io.ReadAll(stdin)
	}
	return os.ReadFile(path)
}

// readText is readBytes for a text that a user wrote.
func readText(path string) (string, error) {
	data, err := readBytes(path)
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func readTexts(paths []string) ([]textfile.File, error) {
	var files []textfile.File
	for _, path := range paths {
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		files = append(files, textfile.File{Path: path, Text: text})
	}
	return files, nil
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

// checkOutput refuses, before the work, a file that the command also reads, or that exists and may not be replaced.
func checkOutput(flag, path string, force bool, inputs ...string) error {
	if path == "" || path == "-" {
		return nil
	}
	target, _ := os.Stat(path)
	for _, input := range inputs {
		if source, _ := os.Stat(input); os.SameFile(source, target) {
			return fmt.Errorf("%s %s would replace %s, which this command reads", flag, path, input)
		}
	}
	if force {
		return nil
	}
	return atomicfile.Vacant(path)
}
