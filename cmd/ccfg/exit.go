package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ccfg-lang/ccfg-go/internal/base/diag"
	"github.com/ccfg-lang/ccfg-go/internal/engine/draw"
)

const (
	exitYes         = 0
	exitNo          = 1
	exitCannotRun   = 2
	exitUndecided   = 3
	exitInterrupted = 130 // what a shell reports for SIGINT
	exitClosedPipe  = 141 // and for SIGPIPE
)

// exitError ends a command with a status. Its cause is nil if the command has
// already said why. Any other error is exitCannotRun.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit status %d", e.status)
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

// report prints a command's error and returns its exit status.
func report(err error) int {
	if err == nil {
		return exitYes
	}
	if readerLeft(err) {
		return exitClosedPipe
	}
	status := exitCannotRun
	if errors.Is(err, draw.ErrGaveUp) || errors.Is(err, draw.ErrTooLarge) {
		status = exitUndecided
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		if exit.cause == nil {
			return exit.status
		}
		status = exit.status
	}
	if startsWithPosition(err) {
		fmt.Fprintln(os.Stderr, err)
	} else {
		fmt.Fprintln(os.Stderr, "ccfg:", err)
	}
	return status
}

func startsWithPosition(err error) bool {
	if e, ok := errors.AsType[*draw.Error](err); ok {
		return e.Pos.Line > 0
	}
	_, ok := errors.AsType[diag.List](err)
	return ok
}

// reportEach goes on after a file's error, and ends with the worst status.
func reportEach(ctx context.Context, paths []string, work func(path string) error) error {
	status := exitYes
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		}
		status = max(status, report(work(path)))
	}
	if status != exitYes {
		return &exitError{status: status}
	}
	return nil
}

// undecidedIf gives err the status exitUndecided if it matches target.
func undecidedIf(err, target error) error {
	if errors.Is(err, target) {
		return &exitError{exitUndecided, err}
	}
	return err
}
