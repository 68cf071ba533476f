package lib

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

func CreateOnRoot(c *mpi.Comm) error {
	if c.Rank() != 0 {
		return nil
	}
	f, err := mpifile.Create(c, "log") // want `^collective: Create is called on only some ranks`
	if err != nil {
		return err
	}
	return f.Close()
}

func HeaderOnRoot(c *mpi.Comm, step int64, cells []float64) error {
	f, err := mpifile.Create(c, "state")
	if err != nil {
		return err
	}
	defer f.Close()
	if c.Rank() == 0 {
		if err := f.WriteOrdered(step); err != nil { // want `^collective: WriteOrdered is called on only some ranks`
			return err
		}
	}
	return f.WriteBlock(cells, []int{c.Size(), len(cells)}, []int{c.Rank(), 0}, []int{1, len(cells)})
}

func CloseOnRoot(c *mpi.Comm) error {
	f, err := mpifile.Create(c, "state")
	if err != nil {
		return err
	}
	if c.Rank() == 0 {
		return f.Close() // want `^collective: Close is called on only some ranks`
	}
	return nil
}

func SkipsAnEmptyPart(c *mpi.Comm, n int) error {
	f, err := mpifile.Open(c, "state")
	if err != nil {
		return err
	}
	defer f.Close()
	if part := make([]float64, c.Rank()%2); len(part) > 0 {
		return f.ReadOrdered(part) // want `^collective: ReadOrdered is called on some ranks where others call Close`
	}
	return nil
}

func FileForEachRank(c *mpi.Comm) error {
	f, err := mpifile.Create(c, fmt.Sprintf("state.%d", c.Rank())) // want `^collective: ranks disagree on the path of Create`
	if err != nil {
		return err
	}
	return f.Close()
}

func NeverClosed(c *mpi.Comm, cells []float64) error {
	f, err := mpifile.Create(c, "state") // want `^lifecycle: the file from this Create is not always closed, so its data never appears`
	if err != nil {
		return err
	}
	return f.WriteOrdered(cells)
}

func ClosedOnOnePath(c *mpi.Comm, cells []float64, brief bool) error {
	f, err := mpifile.Create(c, "state") // want `^lifecycle: .* is not always closed`
	if err != nil || brief {
		return err
	}
	if err := f.WriteOrdered(cells); err != nil {
		return err
	}
	return f.Close()
}

func OnlyDiscarded(c *mpi.Comm, cells []float64) error {
	f, err := mpifile.Create(c, "state") // want `^lifecycle: .* is only ever discarded`
	if err != nil {
		return err
	}
	defer f.Discard()
	return f.WriteOrdered(cells)
}

func WriteAfterClose(c *mpi.Comm) error {
	f, err := mpifile.Create(c, "state")
	if err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	return f.WriteAt(int64(1), 0) // want `^lifecycle: WriteAt is called after Close at wrong.go:\d+, so it fails with ErrClosed; close the file after`
}

func ReadIntoACopy(f *mpifile.File) (step int64, err error) {
	return step, f.ReadAt(step, 0) // want `^buftype: .*passed as a copy`
}

func WriteInFlight(c *mpi.Comm, ghosts []float64) error {
	f, err := mpifile.Create(c, "state")
	if err != nil {
		return err
	}
	defer f.Close()
	r := c.Irecv(ghosts, c.Rank(), 0)
	f.WriteOrdered(ghosts) // want `^inflight: `
	c.Send(make([]float64, len(ghosts)), c.Rank(), 0)
	return mpi.WaitAll(r)
}
