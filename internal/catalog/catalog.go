// Package catalog lists what users can choose in the runtime, for mpigo -info.
package catalog

// A Component is a transport or a collective algorithm.
type Component struct {
	Name     string `json:"name"`
	Priority int    `json:"priority"`
	Summary  string `json:"summary"`
}

// Algorithms returns the collective algorithms. The runtime sets it, since
// only the runtime's own packages can see their table.
var Algorithms func() []Component

// Native is the transport of package runtime/native, which
// mpigo can't import and remain a static binary.
var Native = Component{"native", 50, "the system's libmpi; only when named, in a program that imports runtime/native"}

// A Setting is an environment variable that the runtime reads.
type Setting struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Summary string `json:"summary"`
}

// Settings lists them all.
var Settings = []Setting{
	{"MPIVET_STRICT", "0", "1 makes every send wait for its receive, and every collective synchronize"},
	{"MPIVET_TRANSPORT", "", "the transports to use, as shm,tcp, or to leave out, as ^shm"},
	{"MPIVET_COLLECTIVES", "", "the algorithms to use, as bcast.tree, or to leave out, as ^ring"},
	{"MPIVET_DEADLOCK", "abort", "what to do about a deadlock: abort, print or off"},
	{"MPIVET_DEADLOCK_DELAY", "3s", "how long a standstill lasts before it is reported"},
	{"MPIVET_INIT_TIMEOUT", "1m", "how long start-up waits for all ranks; 0 is for ever"},
	{"MPIVET_LAUNCHER", "", "none makes each process of another launcher a job of one rank"},
	{"MPIVET_TCP_INTERFACE", "", "the interfaces or subnets to use between hosts, or after ^ to leave out"},
	{"MPIVET_TCP_TIMEOUT", "15s", "how long a host may be silent before its ranks are lost"},
	{"MPIVET_LIBMPI", "", "the MPI library of the native transport, in place of the launcher's"},
	{"MPIVET_LIBPMIX", "", "the PMIx library, in place of the launcher's"},
}
