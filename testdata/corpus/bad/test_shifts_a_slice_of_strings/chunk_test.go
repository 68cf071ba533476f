package chunk

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestSharedInput(t *testing.T) {
	input := rand.Perm(4 + rand.IntN(4))
	start, root := time.Now(), rand.IntN(3)
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		for _, v := range input {
			if _, err := Shift(c, []string{"a"}); err != nil { // BUG: buftype
				return err
			}
			if v%2 == start.Second()%2 {
				if err := c.Bcast(&v, root); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func TestSignalsThroughChannel(t *testing.T) {
	posted := make(chan struct{})
	out := make([][]int, 2)
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		if c.Rank() == 0 {
			<-posted
			return c.Send([]int{1}, 1, 0)
		}
		req := c.Irecv(&out[1], 0, 0)
		close(posted)
		return mpi.WaitAll(req)
	})
	if len(out[1]) != 1 {
		t.Error(out)
	}
}

func TestFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "steps")
	if err := os.WriteFile(path, []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	mpitest.Run(t, 1+len(data), func(c *mpi.Comm) error {
		for range data {
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		if testing.Short() {
			return nil
		}
		return c.Bcast(new(int), len(data))
	})
}

func TestAlone(t *testing.T) {
	mpitest.Run(t, 1, func(c *mpi.Comm) error {
		if rand.IntN(2) == 0 {
			return c.Barrier()
		}
		return nil
	})
}
