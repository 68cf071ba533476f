//go:build unix

package mpifile_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// A limit on a file's size stands in for a full disk.
func TestFullDisk(t *testing.T) {
	var old syscall.Rlimit
	if err := errors.Join(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old), syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 5 << 19, Max: old.Max})); err != nil {
		t.Fatal(err)
	}
	defer syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old)
	data := make([]byte, 1<<20)
	for _, write := range []func(f *mpifile.File, rank int) error{
		func(f *mpifile.File, _ int) error { return f.WriteOrdered(data) },
		func(f *mpifile.File, rank int) error {
			return f.WriteBlock(data, []int{1024, 3072}, []int{0, 1024 * rank}, []int{1024, 1024})
		},
	} {
		path := oldFile(t)
		mpitest.Run(t, 3, func(c *mpi.Comm) error {
			f, err := mpifile.Create(c, path)
			return errors.Join(err, wantShared(write(f, c.Rank()), 2, syscall.EFBIG, "write "+path+": file too large"), wantShared(f.Close(), 2, syscall.EFBIG))
		})
		wantOnly(t, path, []byte("old"))
	}
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	path, link := oldFile(t), filepath.Join(t.TempDir(), "latest")
	relative, _ := filepath.Rel(filepath.Dir(link), path)
	if err := errors.Join(os.Chmod(path, 0o640), os.Symlink(relative, link)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Dir(link))
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		return with(c, mpifile.Create, "latest", func(f *mpifile.File) error { return errors.Join(os.Chdir(t.TempDir()), f.WriteOrdered("new")) })
	})
	wantOnly(t, path, []byte("new"))
	if info, err := os.Stat(link); err != nil || info.Mode() != 0o640 {
		t.Errorf("got %v, %v; want mode 0640", info, err)
	}
}

const (
	victimVariable = "MPIFILE_TEST_VICTIM"
	victimBytes    = 256 << 10 // on each of three ranks
)

// TestKills kills a process that writes one file after another, each of one repeated byte, while ranks here read them.
func TestKills(t *testing.T) {
	if path := os.Getenv(victimVariable); path != "" {
		writeUntilKilled(t, path)
	}
	path := oldFile(t)
	for round := range 8 {
		victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKills$")
		victim.Env = append(victim.Environ(), victimVariable+"="+path)
		out, _ := victim.StdoutPipe()
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		if line, _ := bufio.NewReader(out).ReadString('\n'); line != "written\n" {
			t.Fatalf("the writer said %q", line)
		}
		wantWhole(t, path)
		time.Sleep(time.Duration(round) * 700 * time.Microsecond) // only to vary the moment
		victim.Process.Kill()
		victim.Wait()
		wantWhole(t, path)
	}
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		return with(c, mpifile.Create, path, func(f *mpifile.File) error { return f.WriteOrdered("swept") })
	})
	wantOnly(t, path, []byte("swept"))
}

func writeUntilKilled(t *testing.T, path string) {
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		for version := 0; ; version++ {
			data := bytes.Repeat([]byte{byte(1 + version%255)}, victimBytes)
			if err := with(c, mpifile.Create, path, func(f *mpifile.File) error { return f.WriteOrdered(data) }); err != nil {
				return err
			}
			if c.Rank() == 0 {
				fmt.Println("written")
			}
		}
	})
}

func wantWhole(t *testing.T, path string) {
	t.Helper()
	data := make([]byte, 3*victimBytes)
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		start, size := share(len(data), c.Rank(), 2)
		return with(c, mpifile.Open, path, func(f *mpifile.File) error { return f.ReadOrdered(data[start:][:size]) })
	})
	if same := bytes.Count(data, data[:1]); data[0] == 0 || same != len(data) {
		t.Fatalf("only %d of %d bytes are %d", same, len(data), data[0])
	}
}
