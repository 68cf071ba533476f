package mpifile_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

// with opens a file, uses it and closes it.
func with(c *mpi.Comm, open func(*mpi.Comm, string) (*mpifile.File, error), path string, use func(*mpifile.File) error) error {
	f, err := open(c, path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := use(f); err != nil {
		return err
	}
	return f.Close()
}

// oldFile returns the path of a file that holds "old", alone in its folder.
func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "état 1.bin")
	if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// wantOnly checks what a file holds, and that it is alone in its folder.
func wantOnly(t *testing.T, path string, want []byte) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the file holds %d bytes, %.40q, want %d, %.40q: %v", len(got), got, len(want), want, err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

// wantError returns an error unless err is a cause and has all the texts.
func wantError(err, cause error, texts ...string) error {
	for _, text := range texts {
		if !strings.Contains(fmt.Sprint(err), text) {
			return fmt.Errorf("got %v, want %q in it", err, text)
		}
	}
	if !errors.Is(err, cause) {
		return fmt.Errorf("got %v, want %v", err, cause)
	}
	return nil
}

// wantShared is wantError for the failure of a given rank.
func wantShared(err error, rank int, cause error, texts ...string) error {
	if e, ok := errors.AsType[*mpi.RankError](err); !ok || e.Rank != rank {
		return fmt.Errorf("got %v, want the error of rank %d", err, rank)
	}
	return wantError(err, cause, append(texts, fmt.Sprintf("failed on rank %d: ", rank))...)
}

// share returns the part of n things that falls to one of several.
func share(n, index, among int) (start, size int) {
	return index * n / among, (index+1)*n/among - index*n/among
}
