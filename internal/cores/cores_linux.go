package cores

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// Allowed returns the numbers of the cores on which this process may run, in rising order.
func Allowed() (list []int) {
	var set unix.CPUSet
	if unix.SchedGetaffinity(os.Getpid(), &set) != nil { // more cores than a CPUSet holds
		return all()
	}
	for core := 0; len(list) < set.Count(); core++ {
		if set.IsSet(core) {
			list = append(list, core)
		}
	}
	return list
}

// Physical groups the allowed cores by the physical core whose hardware threads they are.
func Physical() (groups [][]int) {
	index := map[string]int{}
	for _, core := range Allowed() {
		siblings, err := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", core))
		name := strings.TrimSpace(string(siblings))
		i, known := index[name]
		if !known || err != nil {
			i, index[name], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], core)
	}
	return groups
}

// StartOn calls start, and confines the process that it starts to the given cores.
func StartOn(list []int, start func() error) error {
	runtime.LockOSThread() // a child inherits the cores of the thread that starts it
	defer runtime.UnlockOSThread()
	var before, set unix.CPUSet
	for _, core := range list {
		set.Set(core)
	}
	if err := unix.SchedGetaffinity(0, &before); err != nil {
		return os.NewSyscallError("sched_getaffinity", err)
	}
	if err := unix.SchedSetaffinity(0, &set); err != nil {
		return os.NewSyscallError("sched_setaffinity", err)
	}
	defer unix.SchedSetaffinity(0, &before)
	return start()
}
