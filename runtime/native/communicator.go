//go:build (linux || darwin) && (amd64 || arm64)

package native

import (
	"context"
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/internal/comm"
)

func canMakeHandle(c *comm.Comm) error {
	job := c.Env().Job()
	if job != process.job {
		return errNotItsLauncher
	}
	if err := process.load(job.Launcher()); err != nil {
		return err
	}
	// It is too late for some ranks to start the library alone, and for Open MPI 5 to come before PMIx.
	if !process.isInitialised() && (c.Size() < job.Size() || process.lib.ownsPMIx) {
		return errors.New("libmpi did not start with the job, since the program is not linked with it; " +
			"link it, or load it before mpi.Init")
	}
	return nil
}

func makeHandle(c *comm.Comm) (*comm.Foreign, error) {
	if err := process.join(context.Background()); err != nil {
		return nil, err
	}
	m := process.lib
	if !m.concurrent {
		return nil, fmt.Errorf("%s does not offer MPI_THREAD_MULTIPLE, so C code can't share it with the runtime", m.file)
	}
	process.shareWithC()
	members := make([]int32, c.Size())
	for rank := range members {
		members[rank] = int32(c.Members().JobRank(rank))
	}
	made := m.newComm(members, tagOf(c.ID()))
	return &comm.Foreign{Handle: m.handle(made), Free: func() { process.whileOpen(func() { m.commFree(&made) }) }}, nil
}

// tagOf tells apart the communicators that goroutines make at once, in the 15 bits that every MPI allows.
func tagOf(id uint64) int32 { return int32(id * 0x9e3779b97f4a7c15 >> 49) }

// newComm makes a communicator of some ranks of the world. Only those call it.
func (m *libmpi) newComm(members []int32, tag int32) (made uintptr) {
	var all, group uintptr
	m.commGroup(m.parent, &all)
	defer m.groupFree(&all)
	m.groupIncl(all, int32(len(members)), &members[0], &group)
	defer m.groupFree(&group)
	m.commCreateGroup(m.parent, group, tag, &made)
	return made
}

// handle returns the form of a communicator that MPI_Comm_f2c takes.
func (m *libmpi) handle(c uintptr) int32 {
	if m.commToInt == nil {
		return int32(c)
	}
	return m.commToInt(c)
}
