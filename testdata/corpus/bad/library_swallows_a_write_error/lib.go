// A library logs a failed write and skips the barrier.
package lib

import (
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Save is collective.
func Save(c *mpi.Comm, name string, data []byte) {
	if c.Rank() == 0 {
		if err := os.WriteFile(name, data, 0o600); err != nil { // BUG: collective
			log.Print(err)
			return // BUG: collective
		}
	}
	c.Barrier() // BUG: collective
}
