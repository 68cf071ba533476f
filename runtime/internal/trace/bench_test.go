package trace_test

import (
	"path/filepath"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/internal/trace"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// BenchmarkCalls shows the recorder's own cost, on a rank that waits for nobody.
func BenchmarkCalls(b *testing.B) {
	for _, mode := range []string{"off", "profile", "trace"} {
		config := trace.Config{Profile: mode == "profile", Show: func(string) {}}
		if mode == "trace" {
			config.File = filepath.Join(b.TempDir(), "trace")
		}
		env, err := comm.Init(func(c *setup.Config) { c.Job, c.Trace = launch.InProcess(1)[0], config })
		if err != nil {
			b.Fatal(err)
		}
		c := (*mpi.Comm)(env.World())
		var x, y int64
		b.Run("three requests/"+mode, func(b *testing.B) {
			for b.Loop() {
				mpi.WaitAll(c.Irecv(&y, 0, 0), c.Isend(&x, 0, 0))
			}
		})
		b.Run("Allreduce/"+mode, func(b *testing.B) {
			for b.Loop() {
				c.Allreduce(&x, &y, mpi.Sum)
			}
		})
		env.Finalize()
	}
}
