//go:build !linux

package cores

import "errors"

// Allowed returns the numbers of the cores on which this process may run, in rising order.
func Allowed() []int { return all() }

// Physical takes every core for a physical one.
func Physical() (groups [][]int) {
	for _, core := range all() {
		groups = append(groups, []int{core})
	}
	return groups
}

// StartOn fails.
func StartOn([]int, func() error) error { return errors.New("binding to cores needs Linux") }
