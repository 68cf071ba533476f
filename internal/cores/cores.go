// Package cores says where a process may run, and divides those cores among ranks.
package cores

import (
	"runtime"
	"slices"
)

func all() []int {
	list := make([]int, runtime.NumCPU())
	for core := range list {
		list[core] = core
	}
	return list
}

// Share returns a rank's part of the physical cores, given as by [Physical]. Ranks get whole
// physical cores while there are enough, then single hardware threads, and then they double up.
func Share(physical [][]int, rank, ranks int) []int {
	if each := len(physical) / ranks; each > 0 {
		return slices.Concat(physical[rank*each : (rank+1)*each]...)
	}
	threads := slices.Concat(physical...)
	return threads[rank*len(threads)/ranks:][:1]
}
