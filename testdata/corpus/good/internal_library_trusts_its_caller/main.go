// The library would leak a request with no trip, but its only caller asks for three.
package main

import (
	"cases/good/internal_library_trusts_its_caller/internal/halo"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error { return halo.Swap(c, make([]float64, 8), 3) })
}
