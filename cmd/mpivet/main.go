// Mpivet finds mistakes in MPI programs.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/mpivet/mpivet/vet"
)

func main() { multichecker.Main(vet.Analyzers()...) }
