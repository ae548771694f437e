package kattis

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ccfg-lang/ccfg-go/internal/base/folder"
	"github.com/ccfg-lang/ccfg-go/internal/base/textfile"
)

// fileList names the files of an export, so that the next can tell them from the setter's.
const fileList = "ccfg-files.txt"

// readText returns "" for a file of the package that is not there.
func readText(dir, name string) (string, error) {
	file := filepath.Join(dir, filepath.FromSlash(name))
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return text, nil
}

func readList(dir string) (folder.Record, error) {
	text, err := readText(dir, fileList)
	files := folder.ParseRecord(text)
	for name, digest := range files {
		// The first release listed no digests, and listed a solution even if it was the setter's only copy.
		if digest == folder.Unknown && under(name, submissionsDir) {
			delete(files, name)
		}
	}
	return files, err
}

func under(name string, dirs ...string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(name, dir+"/") })
}

// filesUnder lists what some folders of the package hold now, at any depth, but for hidden files.
func filesUnder(dir string, folders ...string) (names []string) {
	for _, top := range folders {
		_ = fs.WalkDir(os.DirFS(dir), top, func(name string, entry fs.DirEntry, err error) error {
			switch hidden := strings.HasPrefix(path.Base(name), ".") || path.Base(name) == "__pycache__"; {
			case err != nil:
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir():
				names = append(names, name)
			}
			return nil
		})
	}
	return names
}

// refuseLinkedFolders keeps tests from the judge that the export would neither check nor remove.
func (e *exporter) refuseLinkedFolders() error {
	for _, name := range append(filesUnder(e.dir, "data"), "data") {
		file := e.update.Path(name)
		if _, err := os.Readlink(file); err != nil {
			continue
		}
		if info, err := os.Stat(file); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a link to a folder, whose tests ccfg cannot keep in order; "+
				"put the folder itself there", file)
		}
	}
	return nil
}

// Where either format has its checker, and its statement.
var (
	checkerDirs   = []string{"output_validators", "output_validator"}
	statementDirs = []string{Legacy.layout().statementDir, V2025.layout().statementDir}
)

func isGroupFile(name string) bool {
	return path.Base(name) == Legacy.layout().groupFile || path.Base(name) == V2025.layout().groupFile
}

func (e *exporter) commit(ctx context.Context) error {
	e.settleLeftovers()
	if err := e.update.Write(fileList, []byte(e.update.Record().String())); err != nil {
		return err
	}
	e.update.Claim(fileList)
	warnings, err := e.update.Commit(ctx)
	e.Warnings = append(e.Warnings, warnings...)
	return err
}

// settleLeftovers decides on the files that this export does not write again.
func (e *exporter) settleLeftovers() {
	u := e.update
	// Those of the setter's that would make the judge differ from ccfg cannot stay.
	groupFiles := slices.DeleteFunc(filesUnder(e.dir, "data"), func(name string) bool { return !isGroupFile(name) })
	for _, name := range slices.Concat(filesUnder(e.dir, checkerDirs...), groupFiles, []string{timeLimitFile}) {
		if !u.Has(name) && u.Theirs(name) {
			u.SetAside(name)
		}
	}
	// A copy of a program or a picture may have outlived its original.
	staged := map[string]bool{}
	for _, digest := range u.Record() {
		staged[digest] = true
	}
	copied := slices.Concat([]string{submissionsDir}, statementDirs, checkerDirs)
	for name, digest := range u.Earlier {
		switch {
		case u.Has(name) || u.Theirs(name) || staged[digest]:
		case e.inherited.wrong && under(name, submissionsDir) && !under(name, acceptedDir):
			u.Keep(name)
		case under(name, copied...):
			u.SetAside(name)
		}
	}
}
