//corpus:unseen

// A rank that can't create its file leaves before Agree, and its caller goes on.
package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func save(c *mpi.Comm, data []float64) (err error) {
	var dir string
	if c.Rank() == 0 {
		dir, err = os.MkdirTemp("", "snapshot")
		defer os.RemoveAll(dir)
	}
	if err := c.Agree(err); err != nil { // BUG: collective
		return err
	}
	if err := c.Bcast(&dir, 0); err != nil {
		return err
	}
	f, err := os.Create(filepath.Join(dir, fmt.Sprintf("part%03d", c.Rank())))
	if err != nil {
		return err
	} else { // BUG: collective
		err = errors.Join(binary.Write(f, binary.LittleEndian, data), f.Close())
	}
	return c.Agree(err) // BUG: collective
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		data := make([]float64, 10)
		for step := range 3 {
			if err := save(c, data); err != nil { // BUG: collective
				var failed *mpi.RankError
				if errors.As(err, &failed) {
					log.Print("rank ", failed.Rank, " could not save")
				}
				if err := c.BarrierTag("retry"); err != nil {
					return err
				}
				continue
			}
			if err := c.Allreduce(float64(step), data[:1], mpi.Sum); err != nil {
				return err
			}
		}
		return nil
	})
}
