// Package ranks writes sets of ranks the way every report does.
package ranks

import (
	"slices"
	"strconv"
	"strings"
)

// Format returns "rank 3" or "ranks 0-2, 4-63". The list may be in any order.
func Format(list []int) string {
	list = slices.Compact(slices.Sorted(slices.Values(list)))
	switch len(list) {
	case 0:
		return "no rank"
	case 1:
		return "rank " + strconv.Itoa(list[0])
	}
	var runs []string
	for len(list) > 0 {
		n := 1
		for n < len(list) && list[n] == list[0]+n {
			n++
		}
		run := strconv.Itoa(list[0])
		if n > 1 {
			run += "-" + strconv.Itoa(list[n-1])
		}
		runs, list = append(runs, run), list[n:]
	}
	return "ranks " + strings.Join(runs, ", ")
}
