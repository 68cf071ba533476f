// Package shm is the transport between ranks of one Linux host.
//
// The host's lowest rank creates one anonymous file, which the others open through /proc and
// map. It has no name and there is no socket, so only processes that may inspect the ranks can
// reach it, and it vanishes with the last of them. It holds a ring for each ordered pair of ranks,
// whose pages cost memory only once that pair has talked.
//
// A long message travels through the ring in pieces when its sender is waiting, so that two
// cores share the copying. Otherwise the receiver copies it alone: from a mapping of the sender's
// mpi.Alloc memory, or with process_vm_readv where the system allows that.
package shm

import (
	"runtime"

	"github.com/mpivet/mpivet/runtime/transport"
)

// Component describes the transport.
var Component = transport.Component{
	Name:     "shm",
	Priority: 80,
	Summary:  "shared memory between the ranks of one Linux host",
	OneHost:  true,
	Suits:    func(transport.Job) bool { return runtime.GOOS == "linux" },
	Open:     open,
}

func init() { transport.Register(Component) }
