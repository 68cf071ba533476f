package launch

import (
	"math/bits"
	"os"
	"runtime"

	"github.com/mpivet/mpivet/internal/cores"
)

// A coreSet has a bit for each core, and no zero bytes at its end.
type coreSet []byte

func (s coreSet) with(core int) coreSet {
	for len(s) <= core/8 {
		s = append(s, 0)
	}
	s[core/8] |= 1 << (core % 8)
	return s
}

func (s coreSet) union(other coreSet) coreSet {
	for i, b := range other {
		if i == len(s) {
			s = append(s, 0)
		}
		s[i] |= b
	}
	return s
}

func (s coreSet) count() (n int) {
	for _, b := range s {
		n += bits.OnesCount8(b)
	}
	return n
}

// ownCores returns the cores on which this process may run.
func ownCores() (s coreSet) {
	for _, core := range cores.Allowed() {
		s = s.with(core)
	}
	return s
}

// shareCores lowers GOMAXPROCS to this rank's share of its host, unless the user has set it.
// Otherwise each rank's collector and goroutines would take every core, and stall its peers.
func (j *Job) shareCores() {
	if len(j.local) == 1 || os.Getenv("GOMAXPROCS") != "" {
		return
	}
	procs := runtime.GOMAXPROCS(0)
	if runtime.SetDefaultGOMAXPROCS(); runtime.GOMAXPROCS(0) == procs {
		procs = share(j.cores, len(j.local), runtime.NumCPU(), procs)
	}
	runtime.GOMAXPROCS(procs)
}

// share divides a host's cores among its ranks. This rank may run on own of them, and Go's default
// is below that only under a cgroup's quota, which the ranks of one container have in common.
func share(total, ranks, own, byDefault int) int {
	if byDefault < own {
		total = min(total, byDefault)
	}
	return max(1, min(total/ranks, byDefault))
}
