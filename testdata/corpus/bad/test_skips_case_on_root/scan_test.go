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
				f(t, c)            // BUG: collective
				return c.Barrier() // BUG: collective
			})
		})
	}
}

func TestOffset(t *testing.T) {
	onSizes(t, func(t *testing.T, c *mpi.Comm) { // BUG: collective
		for _, n := range []int{0, 3} {
			if c.Rank() == 0 && n > 0 { // BUG: collective
				continue // BUG: collective
			}
			got, err := Offset(c, n) // BUG: collective
			if err != nil || got != n*c.Rank() {
				t.Fatalf("got %d, %v", got, err)
			}
		}
	})
}

func TestLastOfSeven(t *testing.T) {
	mpitest.Run(t, 7, func(c *mpi.Comm) error {
		_, err := mpi.BcastValue(c, "last", 6)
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
