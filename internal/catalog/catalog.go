// Package catalog lists what users can choose in the runtime, for mpigo -info.
package catalog

// A Component is a transport or a collective algorithm.
type Component struct {
	Name     string `json:"name"`
	Priority int    `json:"priority"`
	Summary  string `json:"summary"`
}

// Algorithms lists the algorithms of collectives, each named after its collective. Among
// those of one collective, the one of highest priority that suits a call runs.
var Algorithms = [...]Component{
	{"barrier.hosts", 30, "a tree on each host, doubling between hosts"},
	{"barrier.tree", 20, "up and down a wide tree, when ranks outnumber cores"},
	{"barrier.doubling", 10, "recursive doubling"},
	{"bcast.inline", 40, "on the handshake, up to 2 KiB"},
	{"bcast.hosts", 30, "between hosts, then on each"},
	{"bcast.scatter", 20, "scatter and allgather, from 16 KiB a rank"},
	{"bcast.tree", 10, "binomial tree"},
	{"reduce.inline", 40, "on the handshake, up to 2 KiB"},
	{"reduce.hosts", 30, "on each host, then between hosts"},
	{"reduce.pairwise", 20, "reduce-scatter and gather, from 16 KiB a rank"},
	{"reduce.tree", 10, "binomial tree"},
	{"allreduce.inline", 40, "on the handshake, up to 2 KiB"},
	{"allreduce.hosts", 30, "on each host, then between hosts"},
	{"allreduce.halving", 20, "reduce-scatter by halving and allgather, from 32 KiB"},
	{"allreduce.doubling", 10, "recursive doubling"},
	{"reducescatter.inline", 30, "on the handshake, up to 2 KiB"},
	{"reducescatter.pairwise", 20, "straight between all pairs, from 16 KiB a rank"},
	{"reducescatter.tree", 10, "up and down a binomial tree"},
	{"gather.inline", 30, "on the handshake, up to 2 KiB"},
	{"gather.direct", 20, "straight to the root, from 16 KiB a rank"},
	{"gather.tree", 10, "binomial tree"},
	{"scatter.inline", 30, "on the handshake, up to 2 KiB"},
	{"scatter.direct", 20, "straight from the root, from 16 KiB a rank"},
	{"scatter.tree", 10, "binomial tree"},
	{"allgather.inline", 40, "on the handshake, up to 2 KiB"},
	{"allgather.hosts", 30, "on each host, then between hosts"},
	{"allgather.ring", 20, "round a ring, from 16 KiB a rank"},
	{"allgather.bruck", 10, "Bruck's doubling"},
	{"alltoall.inline", 30, "on the handshake, up to 2 KiB"},
	{"alltoall.pairwise", 20, "straight between all pairs, from 512 B a pair"},
	{"alltoall.bruck", 10, "Bruck's forwarding"},
	{"scan.inline", 20, "on the handshake, up to 2 KiB"},
	{"scan.doubling", 10, "recursive doubling"},
}

// Native is the transport of package runtime/native, which
// mpigo can't import and remain a static binary.
var Native = Component{"native", 50, "the system's libmpi; only when named, in a program that imports runtime/native"}
