// Package exchange is a library with no main. It sorts the keys that it is still sending.
package exchange

import (
	"sort"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Swap trades keys with a partner and leaves both lists sorted.
func Swap(c *mpi.Comm, mine, theirs []int, partner int) error {
	send := c.Isend(mine, partner, 0) // BUG: inflight
	recv := c.Irecv(theirs, partner, 0)
	sort.Ints(mine)                                 // BUG: inflight
	if err := mpi.WaitAll(send, recv); err != nil { // BUG: inflight
		return err
	}
	sort.Ints(theirs)
	return nil
}
