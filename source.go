// Package mpivet is the root of a toolkit that makes MPI programs safe to write in Go.
// It exports nothing. Programs import [github.com/mpivet/mpivet/runtime/mpi], their tests
// [github.com/mpivet/mpivet/runtime/mpitest], and the commands are under cmd.
package mpivet

import (
	"embed"

	"github.com/mpivet/mpivet/internal/source"
)

// Only a package at the root can embed folders across the module.
//
//go:embed go.mod go.sum analyzers internal vet
var files embed.FS

func init() { source.Files = files }
