package mpifile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// A draft is the hidden file that takes the writes, as rank 0 holds it. Its name is
// .NAME.RANDOM.partial, and it is locked for as long as its job lives.
type draft struct {
	name, target string
	replaces     fs.FileInfo // nil if the target is new
	unlock       func()
}

const (
	draftSuffix = ".partial"
	randomChars = 16
	maxNameKept = 128 // bytes, so that a draft's name fits wherever its target's does
)

func newDraft(path string) (*draft, error) {
	target, err := resolve(path)
	if err != nil {
		return nil, err
	}
	d, mode := &draft{target: target}, fs.FileMode(0o666)
	if d.replaces, err = os.Stat(target); err == nil {
		if !d.replaces.Mode().IsRegular() {
			return nil, notRegular(path)
		}
		mode = 0o600 // until it gets the old file's
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	dir, base := filepath.Split(target)
	prefix := "." + strings.ToValidUTF8(base[:min(len(base), maxNameKept)], "") + "."
	sweep(dir, prefix)
	for {
		d.name = dir + prefix + rand.Text()[:randomChars] + draftSuffix
		file, err := os.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		d.unlock = hold(file)
		if _, err := os.Lstat(d.name); !errors.Is(err, fs.ErrNotExist) {
			return d, nil
		}
		d.unlock() // another job swept it away before it was locked
	}
}

// resolve returns the absolute path of the file that path leads to, which need not exist.
func resolve(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		dir, base := filepath.Split(path)
		if base == "" {
			return "", fmt.Errorf("%w: the path %q names no file", errs.ErrArgument, path)
		}
		link, err := os.Readlink(path)
		if err != nil {
			if dir, err = filepath.EvalSymlinks(cmp.Or(dir, ".")); err != nil {
				return "", &fs.PathError{Op: "create", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
			}
			if filepath.IsAbs(dir) {
				return filepath.Join(dir, base), nil
			}
			// Unlike filepath.Abs, this leaves ".." for the system to follow.
			wd, err := os.Getwd()
			return wd + string(filepath.Separator) + filepath.Join(dir, base), err
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + link
		}
	}
	return "", &fs.PathError{Op: "create", Path: path, Err: syscall.ELOOP}
}

// sweep removes the drafts that killed jobs have left. If it fails, only space is lost.
func sweep(dir, prefix string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		rest, ours := strings.CutPrefix(e.Name(), prefix)
		random, isDraft := strings.CutSuffix(rest, draftSuffix)
		if ours && isDraft && len(random) == randomChars && e.Type().IsRegular() {
			removeUnlessHeld(dir + e.Name())
		}
	}
}

// publish gives the draft its size, which gaps at the end may have left short, and then its name.
func (d *draft) publish(size int64) error {
	file, err := os.OpenFile(d.name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && info.Size() < size {
		err = file.Truncate(size)
	}
	if d.replaces != nil {
		file.Chmod(d.replaces.Mode().Perm()) // some file systems have no permissions
	}
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(d.name, d.target); err != nil {
		return err
	}
	dir, _ := filepath.Split(d.target)
	if err := syncFolder(dir); err != nil {
		return fmt.Errorf("%s is in place, but a power cut may bring back the old file: %w", d.target, err)
	}
	return nil
}

// remove removes the draft unless it has been published.
func (d *draft) remove() {
	os.Remove(d.name)
	d.unlock()
}
