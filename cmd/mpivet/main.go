// Mpivet finds mistakes in MPI programs: collectives that only some ranks reach,
// buffers touched while in flight, deadlocks and more.
//
// Usage:
//
//	mpivet [flags] [packages]
//	go vet -vettool=$(which mpivet) [flags] [packages]
//	mpivet explain [check]
//	mpivet gopls install
//
// Run "mpivet help" for the flags and the checks.
package main

import "github.com/mpivet/mpivet/vet/command"

func main() { command.Main() }
