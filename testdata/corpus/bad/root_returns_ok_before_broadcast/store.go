// Package store has the root return after a good write.
package store

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Load reads this rank's part and returns the global size. An error must end the job.
func Load(c *mpi.Comm, dir string) (part []byte, total int, err error) {
	part, err = os.ReadFile(filepath.Join(dir, strconv.Itoa(c.Rank())))
	if err != nil {
		return nil, 0, fmt.Errorf("loading: %w", err)
	}
	total, err = mpi.AllreduceValue(c, len(part), mpi.Sum)
	return part, total, err
}

// MustLoad panics if Load fails.
func MustLoad(c *mpi.Comm, dir string) []byte {
	part, _, err := Load(c, dir)
	if err != nil {
		panic(err)
	}
	return part
}

// LoadOrEmpty treats a missing file as empty.
func LoadOrEmpty(c *mpi.Comm, dir string) (total int, err error) {
	part, err := os.ReadFile(filepath.Join(dir, strconv.Itoa(c.Rank())))
	if err != nil && !os.IsNotExist(err) {
		return 0, err
	}
	return mpi.AllreduceValue(c, len(part), mpi.Sum)
}

// A Status is a result code in the manner of C. Any but OK must end the job.
type Status int

const (
	OK Status = iota
	Failed
)

// Save writes the root's copy, and reports the outcome to all.
func Save(c *mpi.Comm, w io.Writer, part []byte) Status {
	var whole []byte
	if c.Gatherv(part, &whole, nil, 0) != nil {
		return Failed
	}
	status := OK
	if c.Rank() == 0 { // BUG: collective
		if _, err := w.Write(whole); err == nil { // BUG: collective
			return OK // BUG: collective
		}
	}
	if c.Bcast(&status, 0) != nil { // BUG: collective
		return Failed // BUG: collective
	}
	return status
}

// Each calls visit with every rank's part in turn. An error from visit must end the job.
func Each(c *mpi.Comm, part []byte, visit func([]byte) error) error {
	for r := range c.Size() {
		var theirs []byte
		if r == c.Rank() {
			theirs = part
		}
		if err := c.Bcast(&theirs, r); err != nil {
			return err
		}
		if len(theirs) == 0 {
			continue
		}
		if err := visit(theirs); err != nil {
			return err
		}
	}
	return nil
}
