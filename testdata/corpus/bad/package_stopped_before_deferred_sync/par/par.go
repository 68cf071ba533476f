package par

import (
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	env   *mpi.Env
	world *mpi.Comm
	Rank  int
)

func check(err error) {
	if err != nil {
		Fail(err.Error())
	}
}

func Fail(why string) {
	fmt.Fprintln(os.Stderr, why)
	os.Exit(1)
}

func Start() {
	if env != nil {
		return
	}
	var err error
	env, err = mpi.Init()
	check(err)
	world = env.World()
	Rank = world.Rank()
}

func Stop() { check(env.Finalize()) } // BUG: lifecycle

func Sync() { check(world.Barrier()) } // BUG: lifecycle

func Sum(n int) int {
	check(world.Allreduce(n, &n, mpi.Sum))
	return n
}

func Printf(format string, args ...any) {
	if Rank == 0 {
		fmt.Printf(format, args...)
	}
}
