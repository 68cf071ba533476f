//go:build race

package race_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// starts are the ways to receive rank 1's ones into the first element of buf on rank 0.
var starts = map[string]func(c *mpi.Comm, buf, ones []float64) *mpi.Request{
	"Irecv": func(c *mpi.Comm, buf, ones []float64) *mpi.Request {
		if c.Rank() == 1 {
			return c.Isend(ones, 0, 0)
		}
		return c.Irecv(buf, 1, 0)
	},
	"arrived": func(c *mpi.Comm, buf, ones []float64) *mpi.Request {
		if c.Rank() == 1 {
			return c.Isend(ones, 0, 0)
		}
		c.Probe(1, 0)
		return c.Irecv(&buf, 1, 0)
	},
	"view": func(c *mpi.Comm, buf, ones []float64) *mpi.Request {
		if c.Rank() == 1 {
			return c.Isend(ones[:2], 0, 0)
		}
		r := c.Irecv(mpi.Strided(buf, 2, 1, 2), 1, 0)
		buf[1]++ // which lies in a gap
		return r
	},
	"exchange": func(c *mpi.Comm, buf, ones []float64) *mpi.Request {
		x, _ := mpi.NewExchange(c, mpi.SendTo(ones, 1-c.Rank(), 0), mpi.RecvFrom(buf, 1-c.Rank(), 0))
		return x.Start()
	},
	"Ibcast": func(c *mpi.Comm, buf, ones []float64) *mpi.Request {
		if c.Rank() == 1 {
			return c.Ibcast(ones, 1)
		}
		return c.Ibcast(buf, 1)
	},
	"in place": func(c *mpi.Comm, buf, ones []float64) *mpi.Request {
		if c.Rank() == 1 {
			buf = ones
		}
		return c.Iallreduce(buf, buf, mpi.Sum)
	},
}

func receive(t *testing.T, start string, n int, early bool) {
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		other, err := c.Dup()
		if err != nil {
			return err
		}
		buf, ones := make([]float64, n), make([]float64, n)
		ones[0] = 1
		r := starts[start](c, buf, ones)
		if err := other.Barrier(); err != nil {
			return err
		}
		if early && c.Rank() == 0 {
			fmt.Println(buf[0])
		}
		if _, err := r.Wait(); err != nil || c.Rank() == 0 && buf[0] != 1 {
			return fmt.Errorf("received %v, %v", buf[0], err)
		}
		return nil
	})
}

func TestReadBeforeWait(t *testing.T) {
	const child = "RACE_TEST_READS_EARLY"
	for start := range starts {
		for _, n := range []int{4, 1 << 17} {
			t.Run(fmt.Sprint(start, "-", n), func(t *testing.T) {
				if receive(t, start, n, os.Getenv(child) != ""); os.Getenv(child) != "" {
					return
				}
				cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
				cmd.Env = append(os.Environ(), child+"=1", "GORACE=atexit_sleep_ms=0")
				if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "messageMayArriveUntilWait") {
					t.Errorf("no race was reported:\n%s", out)
				}
			})
		}
	}
}
