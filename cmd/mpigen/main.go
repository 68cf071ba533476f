// Mpigen writes typed wrappers for the structs of a package that are marked
// //mpi:scope, so that tags, types and barriers can't be mixed up.
//
// Usage:
//
//	mpigen [-check] [-output FILE] [-tags LIST] [packages]
//
// It usually runs from a line
//
//	//go:generate go tool mpigen
//
// The reference is at https://github.com/mpivet/mpivet/blob/main/docs/generator.md.
package main

import (
	"os"

	"github.com/mpivet/mpivet/gen"
)

func main() { os.Exit(gen.Main(os.Args[1:], os.Stdout, os.Stderr)) }
