package mpifile_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	mpi.Main(func(world *mpi.Comm) error {
		// Each rank has two columns of an array with three rows.
		shape, start, size := []int{3, 2 * world.Size()}, []int{0, 2 * world.Rank()}, []int{3, 2}
		f, err := mpifile.Create(world, filepath.Join(dir, "field.bin"))
		if err != nil {
			return err
		}
		defer f.Discard()
		if err := f.WriteBlock([]float64{1, 2, 3, 4, 5, 6}, shape, start, size); err != nil {
			return err
		}
		fmt.Println(f.Size())
		return f.Close()
	})
	// Output: 48 <nil>
}
