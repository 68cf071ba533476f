// Package shm is the transport between ranks of one Linux host.
//
// The host's lowest rank creates one anonymous file, which the others open through /proc and
// map; in a rootless container they get it over a socket, by proving the job's secret. It has no
// name, so no stranger can reach it, and it vanishes with the last rank. It holds a ring for each ordered pair of ranks,
// whose pages cost memory only once that pair has talked.
//
// A long message is copied once if the system allows it: from a mapping of the sender's mpi.Alloc
// memory, or by the kernel, with a sender that has nothing else to do writing half of it. Where
// the kernel refuses, and where that turns out faster, it goes through the ring in pieces.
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
