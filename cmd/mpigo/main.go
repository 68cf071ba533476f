// Mpigo runs an MPI program as several processes on this machine.
//
// Usage:
//
//	mpigo -n N [flags] PROGRAM [ARGS...]
//
// PROGRAM is a binary, or a main package or .go files that mpigo builds first.
// Run mpigo -h for the flags.
package main

import (
	"os"

	"github.com/mpivet/mpivet/internal/mpigo"
)

func main() { os.Exit(mpigo.Main(os.Args[1:])) }
