// Package mpivet is the root of a toolkit that makes MPI programs safe to write in Go.
// Programs import [github.com/mpivet/mpivet/runtime/mpi], their tests
// [github.com/mpivet/mpivet/runtime/mpitest], and the commands are under cmd.
package mpivet

import "embed"

// ChecksSource holds what package vet is built from, so that the mpivet command can build
// the very same checks into gopls, however it was installed. It is of no use to other programs,
// and is here because only a package at the root can embed files across the module.
//
//go:embed go.mod go.sum vet/suite.go vet/internal/hosted/hosted.go vet/internal/gopls/_program/*.go
//go:embed analyzers/*/*.go analyzers/internal
//go:embed internal/fieldtag/*.go internal/grid/*.go internal/origin/origin.go internal/scopes/*.go internal/wire/wire.go
var ChecksSource embed.FS
