// Package mpitest runs MPI code inside an ordinary Go test, with a goroutine for each rank.
// It needs no launcher, and works with the race detector, coverage and parallel tests.
//
// The ranks share one process, so they also share package-level variables, which
// the ranks of a real job do not.
package mpitest

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// Run runs fn on n ranks inside the test's process, and returns when all have finished.
// It uses strict mode, so a program that relies on buffering fails here too.
//
// An error, a panic, a deadlock, or a request or message left behind fails the test and ends it,
// as t.Fatal does. The report names the ranks and the source lines.
//
// Inside fn, t.Fatal and t.Skip end the whole job. Calls on the other ranks then return
// [mpi.ErrAborted] or [mpi.ErrPeerLost], and Run waits up to ten seconds for those ranks.
func Run(t testing.TB, n int, fn func(world *mpi.Comm) error) {
	t.Helper()
	if n < 1 {
		t.Fatalf("mpitest.Run needs at least one rank, not %d", n)
		return
	}
	inprocess.Config{Strict: true}.Test(t, n, fn)
}
