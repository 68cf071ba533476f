package guard

import (
	"sync"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestPollGivesUp(t *testing.T) {
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		if _, ok, err := Poll(c, time.Millisecond); ok || err != nil {
			t.Errorf("got %v, %v", ok, err)
		}
		return c.Barrier()
	})
}

func TestPollReceives(t *testing.T) {
	cases := []struct{ ranks, sender int }{{2, 1}, {5, 4}, {6, 3}}
	for _, tc := range cases {
		mpitest.Run(t, tc.ranks, func(c *mpi.Comm) error {
			switch c.Rank() {
			case tc.sender:
				return c.Send(7, 0, 1)
			case 0:
				v, _, err := Poll(c, time.Minute)
				if v != 7 {
					t.Errorf("got %d", v)
				}
				return err
			}
			return nil
		})
	}
}

func TestRanksShareTheTest(t *testing.T) {
	var mu sync.Mutex
	seen := map[int]int{}
	results := make([]int, 3)
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		mu.Lock()
		seen[c.Rank()]++
		mu.Unlock()
		_, err := c.Iscan(1, &results[c.Rank()], mpi.Sum).Wait()
		return err
	})
	if len(seen) != 3 || results[2] != 3 {
		t.Error(seen, results)
	}
}
