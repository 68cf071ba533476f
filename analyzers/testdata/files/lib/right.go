package lib

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

func Save(c *mpi.Comm, path string, step int64) (err error) {
	f, err := mpifile.Create(c, path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	var header any = []byte{}
	if c.Rank() == 0 {
		header = step
		if err := f.WriteAt("note", 1<<20); err != nil {
			return err
		}
	}
	if err := f.WriteOrdered(header); err != nil {
		return err
	}
	return f.WriteOrdered(make([]float64, c.Rank()))
}

func ClosesTwice(c *mpi.Comm) error {
	f, err := mpifile.Create(c, "state")
	if err != nil {
		return err
	}
	defer f.Close()
	text, err := os.ReadFile(fmt.Sprint("input.", c.Rank()))
	if err != nil {
		return err
	}
	if err := f.WriteOrdered(text); err != nil {
		return err
	}
	return f.Close()
}

func MayChangeItsMind(c *mpi.Comm, worthIt bool) error {
	f, err := mpifile.Create(c, "state")
	if err != nil {
		return err
	}
	defer f.Discard()
	if !worthIt {
		return nil
	}
	return f.Close()
}

func TriesThePath(c *mpi.Comm, path string) error {
	f, err := mpifile.Create(c, path)
	f.Discard()
	return err
}

// What is read may steer collectives.
func Restore(c *mpi.Comm) error {
	f, err := mpifile.Open(c, "state")
	if errors.Is(err, fs.ErrNotExist) {
		return c.Barrier()
	} else if err != nil {
		return err
	}
	var fields, steps int64
	size, _ := f.Size()
	if err := errors.Join(f.ReadAt(&fields, size-8), f.ReadOrdered(&steps)); err != nil {
		return err
	}
	for range fields + steps {
		if err := f.ReadOrdered(make([]float64, 4)); err != nil {
			return err
		}
	}
	return nil // a file that is read loses nothing
}

type Log struct{ file *mpifile.File }

func NewLog(c *mpi.Comm) (*Log, error) {
	f, err := mpifile.Create(c, "log")
	return &Log{f}, err
}

func (l *Log) Add(x float64) error { return l.file.WriteOrdered(x) }

func (l *Log) Close() error { return l.file.Close() }

func HandsOver(c *mpi.Comm, to func(*mpifile.File) error) error {
	f, err := mpifile.Create(c, "log")
	if err != nil {
		return err
	}
	return to(f)
}

func InTheBackground(c *mpi.Comm, cells []float64) error {
	f, err := mpifile.Create(c, "state")
	if err != nil {
		return err
	}
	done := make(chan error)
	go func() { done <- errors.Join(f.WriteOrdered(cells), f.Close()) }()
	return errors.Join(c.Barrier(), <-done)
}

func FileForEachTeam(c *mpi.Comm) error {
	team, err := c.Split(c.Rank()%2, 0)
	if err != nil {
		return err
	}
	f, err := mpifile.Create(team, fmt.Sprint("team.", c.Rank()%2))
	if err != nil {
		return err
	}
	team.Free()
	if c.Rank()%2 == 0 {
		f.WriteOrdered("even")
	}
	return f.Close()
}

func ManyAtOnce(c *mpi.Comm, names []string) (err error) {
	open := map[string]*mpifile.File{}
	for _, name := range names {
		if open[name], err = mpifile.Create(c, name); err != nil {
			return err
		}
	}
	for _, name := range names {
		err = errors.Join(err, open[name].Close())
	}
	return err
}
