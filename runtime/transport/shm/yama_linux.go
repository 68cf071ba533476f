package shm

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// admitRanks lets the host's other ranks copy from and to this process under Yama's scope 1, which
// otherwise lets only its ancestors. Yama admits one named process with all its descendants, so
// this names the nearest that started both this rank and a neighbour: the launcher's.
func admitRanks(neighbour int) {
	admit := func(pid int) error { return unix.Prctl(unix.PR_SET_PTRACER, uintptr(pid), 0, 0, 0) }
	// Without Yama the call fails. With it, a wrapper script may stand between rank and launcher.
	if neighbour != os.Getpid() && admit(os.Getppid()) == nil {
		admit(commonAncestor(os.Getpid(), neighbour))
	}
}

// commonAncestor returns the nearest process that both descend from, or 0.
func commonAncestor(a, b int) int {
	others := ancestors(b)
	for _, pid := range ancestors(a) {
		if slices.Contains(others, pid) {
			return pid
		}
	}
	return 0
}

// ancestors returns a process's parent, that one's parent, and so on.
func ancestors(pid int) (list []int) {
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, rest, _ := bytes.Cut(status, []byte("\nPPid:"))
		if _, err := fmt.Sscan(string(rest), &pid); err != nil || pid == 0 {
			return list
		}
		list = append(list, pid)
	}
}
