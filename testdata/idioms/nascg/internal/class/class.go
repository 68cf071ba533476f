// Package class lists the problem sizes.
package class

import (
	"fmt"
	"strings"
)

// Problem is one benchmark class.
type Problem struct {
	Name    string
	NA      int // order of the matrix
	Nonzer  int // off-diagonal draws per row
	Niter   int // outer iterations
	CGIters int
	Shift   float64
}

var table = []Problem{
	{"T", 60, 3, 4, 25, 5},
	{"S", 1400, 7, 8, 25, 10},
	{"W", 7000, 8, 15, 25, 12},
}

// Lookup finds a class. A positive order replaces the class's own.
func Lookup(name string, order int) (Problem, error) {
	if order < 0 {
		return Problem{}, fmt.Errorf("negative order %d", order)
	}
	for _, p := range table {
		if strings.EqualFold(p.Name, name) {
			if order > 0 {
				p.Name, p.NA = "U", order
			}
			return p, nil
		}
	}
	return Problem{}, fmt.Errorf("no class %q", name)
}
