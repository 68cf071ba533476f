// Package fix applies the findings' fixes.
package fix

import (
	"errors"
	"fmt"
	"go/format"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// A Change is a file's content before and after the fixes.
type Change struct {
	File     string
	Old, New string
}

// Diff returns the change as a unified diff that calls the file by the given name.
func (c Change) Diff(name string) string { return udiff.Unified(name, name, c.Old, c.New) }

// Write replaces the file in one step, so that it is the old one or the new one
// whenever the program is cut off. It keeps the file's permissions and symbolic links to it.
func (c Change) Write() error {
	path, err := filepath.EvalSymlinks(c.File)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 {
		return fmt.Errorf("%s is read-only", c.File)
	}
	// The go command ignores a name that starts with a dot.
	temp, err := os.CreateTemp(filepath.Dir(path), ".mpivet-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.WriteString(c.New)
	if err := errors.Join(err, temp.Chmod(info.Mode()), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if now, err := os.ReadFile(path); err != nil {
		return err
	} else if string(now) != c.Old {
		return changedError(c.File)
	}
	return os.Rename(temp.Name(), path)
}

func changedError(file string) error {
	return fmt.Errorf("%s has changed since it was checked, so it is not fixed; run the command again", file)
}

// Plan applies the first fix of each finding, in memory. It also returns the findings
// that it leaves, because they have no fix or theirs collides with an earlier one.
// It fails if a file is no longer the one that was analysed.
func Plan(findings []finding.Finding) (changes []Change, left []finding.Finding, err error) {
	edits, texts, digests := map[string][]udiff.Edit{}, map[string]string{}, finding.Digests{}
	for _, f := range findings {
		if len(f.Fixes) == 0 || !merge(edits, f.Fixes[0]) {
			left = append(left, f)
			continue
		}
		for _, e := range f.Fixes[0].Edits {
			if _, read := texts[e.File]; !read {
				data, err := os.ReadFile(e.File)
				if err != nil {
					return nil, nil, err
				}
				texts[e.File], digests[e.File] = string(data), finding.Digest(data)
			}
			if e.Digest != digests[e.File] {
				return nil, nil, changedError(e.File)
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		change := Change{File: file, Old: texts[file]}
		if change.New, err = apply(change.Old, edits[file]); err != nil {
			return nil, nil, fmt.Errorf("fixing %s: %w", file, err)
		}
		changes = append(changes, change)
	}
	return changes, left, nil
}

// merge adds all of a fix's edits, or none.
func merge(accepted map[string][]udiff.Edit, fix finding.Fix) bool {
	byFile := map[string][]udiff.Edit{}
	for _, e := range fix.Edits {
		byFile[e.File] = append(byFile[e.File], udiff.Edit{Start: e.Start, End: e.End, New: e.New})
	}
	for file, edits := range byFile {
		udiff.SortEdits(edits)
		merged, ok := udiff.Merge(accepted[file], edits)
		if !ok {
			return false
		}
		byFile[file] = merged
	}
	maps.Copy(accepted, byFile)
	return true
}

// apply keeps the file's line endings, and runs gofmt only if the file was in gofmt's form.
func apply(old string, edits []udiff.Edit) (string, error) {
	if strings.Contains(old, "\r\n") {
		for i := range edits {
			edits[i].New = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(edits[i].New)
		}
	}
	edited, err := udiff.Apply(old, edits)
	if err != nil {
		return "", err
	}
	formatted, err := format.Source([]byte(edited))
	if err != nil {
		return "", fmt.Errorf("the result would not parse: %w", err)
	}
	if before, _ := format.Source([]byte(old)); string(before) == old {
		return string(formatted), nil
	}
	return edited, nil
}
