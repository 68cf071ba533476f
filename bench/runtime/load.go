//go:build linux

package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of /proc/stat.
const tick = 10 * time.Millisecond

// otherWork returns a time that grows by what other programs spend on some cores.
func otherWork(cores []string) (time.Duration, error) {
	stat, err := os.ReadFile("/proc/stat")
	if err != nil {
		return 0, err
	}
	var busy time.Duration
	for line := range strings.Lines(string(stat)) {
		var core string
		var user, nice, system time.Duration
		if _, err := fmt.Sscanf(line, "cpu%s %d %d %d", &core, &user, &nice, &system); err == nil && slices.Contains(cores, core) {
			busy += (user + nice + system) * tick
		}
	}
	var own unix.Rusage
	err = unix.Getrusage(unix.RUSAGE_CHILDREN, &own)
	return busy - time.Duration(own.Utime.Nano()+own.Stime.Nano()), err
}
