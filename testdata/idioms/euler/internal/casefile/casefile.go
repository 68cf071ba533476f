// Package casefile reads the description of a case.
package casefile

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Numerics are the scalar settings.
type Numerics struct {
	NJ, MaxIter, Monitor, Chunk int
	Mach, Bump, CFL, Drop       float64
}

// Case is a channel of blocks that follow one another downstream.
type Case struct {
	Numerics
	NI       []int // cells along each block
	StopFile string
}

// Default is a subsonic case.
func Default() *Case {
	return &Case{
		Numerics: Numerics{NJ: 17, MaxIter: 300, Monitor: 20, Chunk: 8, Mach: 0.5, Bump: 0.08, CFL: 0.9, Drop: 1e-2},
		NI:       []int{12, 20, 14},
		StopFile: "STOP",
	}
}

func (c *Case) set(line string) (err error) {
	name, value, _ := strings.Cut(line, "=")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	ints := map[string]*int{"nj": &c.NJ, "iterations": &c.MaxIter, "monitor": &c.Monitor, "chunk": &c.Chunk}
	reals := map[string]*float64{"mach": &c.Mach, "bump": &c.Bump, "cfl": &c.CFL, "drop": &c.Drop}
	switch {
	case name == "" || name[0] == '#':
	case ints[name] != nil:
		*ints[name], err = strconv.Atoi(value)
	case reals[name] != nil:
		*reals[name], err = strconv.ParseFloat(value, 64)
	case name == "stopfile":
		c.StopFile = value
	case name == "ni":
		c.NI = nil
		for word := range strings.SplitSeq(value, ",") {
			n, err := strconv.Atoi(strings.TrimSpace(word))
			if err != nil {
				return err
			}
			c.NI = append(c.NI, n)
		}
	default:
		err = errors.New("unknown setting")
	}
	return err
}

func (c *Case) load(path string, extra []string) error {
	var text []byte
	if path != "" {
		var err error
		if text, err = os.ReadFile(path); err != nil {
			return err
		}
	}
	for _, line := range append(strings.Split(string(text), "\n"), extra...) {
		if err := c.set(line); err != nil {
			return fmt.Errorf("%q: %w", line, err)
		}
	}
	if min(c.NJ, c.MaxIter, c.Monitor, c.Chunk, slices.Min(c.NI)) < 1 {
		return errors.New("sizes and intervals must be positive")
	}
	if c.Mach <= 0 || c.CFL <= 0 || c.Bump < 0 || c.Bump > 0.5 {
		return errors.New("mach, cfl or bump is out of range")
	}
	return nil
}

// Read applies the file and then the extra lines to the defaults. It is
// collective. The stop file's name is known to rank 0 only, which watches it.
func Read(world *mpi.Comm, path string, extra []string) (*Case, error) {
	c := Default()
	var bad error
	if world.Rank() == 0 {
		bad = c.load(path, extra)
	}
	if err := world.Agree(bad); err != nil {
		return nil, err
	}
	if err := world.Bcast(&c.Numerics, 0); err != nil {
		return nil, err
	}
	blocks, err := mpi.BcastValue(world, len(c.NI), 0)
	if err != nil {
		return nil, err
	}
	if world.Rank() != 0 {
		c.NI = make([]int, blocks)
	}
	return c, world.Bcast(c.NI, 0)
}
