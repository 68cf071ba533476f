package scan

import (
	"strconv"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func onSizes(t *testing.T, f func(*testing.T, *mpi.Comm)) {
	t.Helper()
	for n := 1; n <= 4; n++ {
		t.Run(strconv.Itoa(n), func(t *testing.T) {
			t.Parallel()
			mpitest.Run(t, n, func(c *mpi.Comm) error {
				f(t, c)
				return c.Barrier()
			})
		})
	}
}

func TestOffset(t *testing.T) {
	onSizes(t, func(t *testing.T, c *mpi.Comm) {
		for _, n := range []int{0, 3} {
			got, err := Offset(c, n)
			if err != nil || got != n*c.Rank() {
				t.Fatalf("got %d, %v", got, err)
			}
		}
	})
}

func TestLastOfSeven(t *testing.T) {
	mpitest.Run(t, 7, func(c *mpi.Comm) error {
		_, err := mpi.BcastValue(c, "last", 7) // BUG: argument
		return err
	})
}

func BenchmarkOffset(b *testing.B) {
	mpitest.Run(b, 2, func(c *mpi.Comm) error {
		if c.Rank() == 0 {
			b.ResetTimer()
		}
		for range b.N {
			if _, err := Offset(c, 1); err != nil {
				return err
			}
		}
		return nil
	})
}
