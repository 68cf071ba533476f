package mpifile_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestOrderedAndAt(t *testing.T) {
	path := oldFile(t)
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		letter := byte('a' + c.Rank())
		return with(c, mpifile.Create, path, func(f *mpifile.File) error {
			var both sync.WaitGroup
			var errs [2]error
			for i := range errs {
				both.Go(func() { errs[i] = f.WriteAt(&letter, int64(7+3*i+c.Rank())) })
			}
			err := errors.Join(f.WriteOrdered(strings.Repeat(string(letter), c.Rank())), f.WriteOrdered(letter), f.WriteAt([]byte{}, 99))
			both.Wait()
			if size, _ := f.Size(); size != int64(11+c.Rank()) {
				t.Errorf("rank %d finds %d bytes", c.Rank(), size)
			}
			if text, _ := os.ReadFile(path); string(text) != "old" {
				t.Errorf("before Close, the path holds %q", text)
			}
			return errors.Join(err, errs[0], errs[1])
		})
	})
	wantOnly(t, path, []byte("bccabc\x00abcabc"))
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		return with(c, mpifile.Open, path, func(f *mpifile.File) error {
			var pair [2]byte
			var one, last byte
			size, err := f.Size()
			err = errors.Join(err, f.ReadOrdered(&pair), f.ReadAt(&last, size-1), f.ReadOrdered(&one))
			if got, want := string(pair[:])+string(one)+string(last), []string{"bcbc", "cacc"}[c.Rank()]; got != want {
				t.Errorf("rank %d read %q, want %q", c.Rank(), got, want)
			}
			return err
		})
	})
}

func TestAFailedWriteFailsEverywhereAndKeepsTheOldFile(t *testing.T) {
	four := make([]int32, 4)
	block := func(buf any, shape, start, size []int) func(*mpifile.File) error {
		return func(f *mpifile.File) error { return f.WriteBlock(buf, shape, start, size) }
	}
	good := block(four, []int{2, 2}, []int{0, 0}, []int{2, 2})
	for text, test := range map[string]struct {
		write func(*mpifile.File) error
		cause error
	}{
		"map[int]int":               {block(map[int]int{}, []int{2, 2}, []int{0, 0}, []int{2, 2}), mpi.ErrBuffer},
		"buffer has 3 x int32":      {block(four[1:], []int{2, 2}, []int{0, 0}, []int{2, 2}), mpi.ErrBuffer},
		"it takes 2 from 1 on":      {block(four, []int{2, 2}, []int{0, 1}, []int{2, 2}), mpi.ErrArgument},
		"2 dimensions in shape, 1":  {block(four, []int{2, 2}, []int{0}, []int{2, 2}), mpi.ErrArgument},
		"no file can hold an array": {block(four, []int{1 << 30, 1 << 30, 1 << 30}, []int{0, 0, 0}, []int{1, 2, 2}), mpi.ErrArgument},
	} {
		path := oldFile(t)
		mpitest.Run(t, 3, func(c *mpi.Comm) error {
			f, err := mpifile.Create(c, path)
			if err != nil {
				return err
			}
			return errors.Join(
				wantShared([]func(*mpifile.File) error{good, good, test.write}[c.Rank()](f), 2, test.cause, text),
				good(f),
				wantShared(f.Close(), 2, test.cause, text, "left as it was", "File.WriteBlock at file_test.go"),
				wantShared(f.Close(), 2, test.cause),
			)
		})
		wantOnly(t, path, []byte("old"))
	}
}

func TestMisuse(t *testing.T) {
	path := oldFile(t)
	var x int16
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		w, err1 := mpifile.Create(c, path)
		r, err2 := mpifile.Open(c, path)
		var mine int16
		pending := c.Irecv(&mine, c.Rank(), 0)
		errs := []error{
			err1, err2,
			wantShared(w.ReadOrdered(&x), 0, mpi.ErrArgument, "is for writing"),
			wantShared(r.WriteOrdered(x), 0, mpi.ErrArgument, "is for reading"),
			wantError(r.ReadAt(x, 0), mpi.ErrBuffer),
			wantError(r.ReadAt(&mine, 0), mpi.ErrBuffer, "Irecv at file_test.go"),
			c.Send(x, c.Rank(), 0), mpi.WaitAll(pending),
			wantError(r.ReadAt(&mine, 2), io.ErrUnexpectedEOF, path+" is too short: it has 3 bytes, and 2 are wanted from offset 2"),
			wantShared(r.ReadOrdered(&mine), 0, io.ErrUnexpectedEOF, "4 are wanted from offset 0"),
			wantShared(r.ReadBlock(&mine, []int{2}, []int{0}, []int{1}), 0, io.ErrUnexpectedEOF, "too short"),
			wantError(r.ReadBlock(&mine, []int{1 + c.Rank()}, []int{0}, []int{1}), mpi.ErrMismatch, "[1] x int16", "[2] x int16"),
		}
		if c.Rank() == 1 {
			errs = append(errs, wantError(w.WriteAt(x, -1), mpi.ErrArgument, "offset -1"))
		}
		errs = append(errs, wantShared(w.Close(), 1, mpi.ErrArgument, "File.WriteAt at"), wantError(w.WriteAt(x, 0), mpi.ErrClosed, "File.Close at"))
		r.Discard()
		var none *mpifile.File
		none.Discard()
		_, err := mpifile.Create(nil, path)
		return errors.Join(append(errs, wantError(r.Close(), mpi.ErrClosed, "File.Discard at"), wantError(err, mpi.ErrArgument),
			wantError(none.Close(), mpi.ErrArgument), wantError(none.WriteAt(x, 0), mpi.ErrArgument), wantError(new(mpifile.File).ReadOrdered(&x), mpi.ErrArgument))...)
	})
	wantOnly(t, path, []byte("old"))
}

func TestBadPaths(t *testing.T) {
	dir := t.TempDir()
	missing := filepath.Join(dir, "missing", "file")
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		open := func(path string) error { _, err := mpifile.Open(c, path); return err }
		create := func(path string) error { _, err := mpifile.Create(c, path); return err }
		return errors.Join(
			wantShared(open(missing), 0, fs.ErrNotExist, missing, "mpifile.Open at file_test.go"),
			wantShared(create(missing), 0, fs.ErrNotExist, missing),
			wantShared(open(dir), 0, mpi.ErrArgument, "not a regular file"),
			wantShared(create(dir), 0, mpi.ErrArgument, "not a regular file"),
			wantShared(create(""), 0, mpi.ErrArgument, "names no file"),
			wantError(create(fmt.Sprint(dir, "/part", c.Rank())), mpi.ErrMismatch, "part0", "part2"),
		)
	})
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestTwoWritersOfOnePath(t *testing.T) {
	path := filepath.Join(t.TempDir(), strings.Repeat("é", 127))
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		return with(c, mpifile.Create, path, func(f *mpifile.File) error {
			return errors.Join(f.WriteOrdered("last"), with(c, mpifile.Create, path, func(f *mpifile.File) error { return f.WriteOrdered("first") }))
		})
	})
	wantOnly(t, path, []byte("lastlast"))
}

func TestAFileOutlivesItsCommunicatorButNotItsContext(t *testing.T) {
	path := oldFile(t)
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		dup, err1 := c.Dup()
		f, err2 := mpifile.Create(dup.WithContext(ctx), path)
		err := errors.Join(err1, err2, dup.Free(), f.WriteOrdered("new"), c.Barrier())
		if c.Rank() == 1 {
			f.Discard()
			return err
		}
		cancel()
		return errors.Join(err, wantError(f.Close(), context.Canceled))
	})
	wantOnly(t, path, []byte("old"))
}

func TestReports(t *testing.T) {
	run := func(t *testing.T, use func(c *mpi.Comm, f *mpifile.File) error, want ...string) {
		path := oldFile(t)
		outcome := inprocess.Config{Delay: 20 * time.Millisecond}.Run(3, func(c *mpi.Comm) error {
			f, err := mpifile.Create(c, path) // @create
			if err != nil {
				return err
			}
			return use(c, f)
		})
		for _, text := range want {
			if !strings.Contains(outcome.String(), text) {
				t.Errorf("the report lacks %q:\n%v", text, outcome)
			}
		}
		wantOnly(t, path, []byte("old"))
	}
	t.Run("never closed", func(t *testing.T) {
		run(t, func(_ *mpi.Comm, f *mpifile.File) error { return f.WriteOrdered("new") },
			"the file of mpifile.Create at "+testkit.Line("create"), "never closed, so nothing was written to")
	})
	t.Run("a write on some ranks", func(t *testing.T) {
		run(t, func(c *mpi.Comm, f *mpifile.File) error {
			defer f.Discard()
			if c.Rank() == 0 {
				return f.WriteOrdered("new") // @write
			}
			return f.Close() // @close
		}, "rank 0", "File.WriteOrdered at "+testkit.Line("write"), "ranks 1", "File.Close at "+testkit.Line("close"))
	})
	t.Run("a Close on some ranks", func(t *testing.T) {
		run(t, func(c *mpi.Comm, f *mpifile.File) error {
			defer f.Discard()
			if c.Rank() == 0 {
				return f.Close() // @close
			}
			return c.Barrier() // @barrier
		}, "rank 0", "File.Close at "+testkit.Line("close"), "ranks 1", "Barrier at "+testkit.Line("barrier"))
	})
}
