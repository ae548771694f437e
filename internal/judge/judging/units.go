package judging

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/judge/runner"
)

// Settings as users write them, in flags and in the problem file.

// ParseDuration reads a positive time, with a unit or in plain seconds.
func ParseDuration(text string) (time.Duration, error) {
	parsed, err := time.ParseDuration(text)
	if strings.Trim(text, "0123456789.") == "" {
		parsed, err = time.ParseDuration(text + "s")
	}
	if err != nil || parsed <= 0 {
		return 0, fmt.Errorf("%q is not a positive duration, such as 500ms, 2s, 1m or 1.5", text)
	}
	return parsed, nil
}

// ParseSize reads a positive number of bytes. As on judges, a KB is 1024 bytes.
func ParseSize(text string) (int64, error) {
	number := strings.TrimRight(text, "BKMGIbkmgi ")
	var unit float64
	switch strings.ToUpper(strings.TrimSpace(text[len(number):])) {
	case "", "B":
		unit = 1
	case "K", "KB", "KIB":
		unit = 1 << 10
	case "M", "MB", "MIB":
		unit = 1 << 20
	case "G", "GB", "GIB":
		unit = 1 << 30
	}
	n, err := strconv.ParseFloat(number, 64)
	if n *= unit; err != nil || math.IsNaN(n) || n < 1 || n > 1<<53 {
		return 0, fmt.Errorf("%q is not a positive size, such as 4096, 64KB or 256MB", text)
	}
	return int64(n), nil
}

// ParseMemory is ParseSize with plain numbers as megabytes, as in a statement. A million or more can only mean bytes.
func ParseMemory(text string) (int64, error) {
	if n, err := strconv.ParseFloat(text, 64); err == nil && 0 < n && n < 1e6 {
		text += "MB"
	}
	return ParseSize(text)
}

// ParseTolerance reads an error that a number may have.
func ParseTolerance(text string) (float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if inRange := 0 <= value && value < 1e300; err != nil || !inRange {
		return 0, fmt.Errorf("%q is not a tolerance, such as 1e-6", text)
	}
	return value, nil
}

// ParseForLanguage reads LANG=WORDS, with the words quoted as in a shell.
func ParseForLanguage(text string) (l runner.Language, words []string, err error) {
	name, value, found := strings.Cut(text, "=")
	if !found {
		return "", nil, fmt.Errorf("%q does not name a language; write cpp=%[1]s", text)
	}
	if err = l.UnmarshalText([]byte(name)); err == nil {
		words, err = Words(value)
	}
	return l, words, err
}
