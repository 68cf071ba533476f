// The pools, whose number comes from a map of maps, report in another type than the first one expects.
package main

import (
	"bufio"
	"errors"
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type file struct{ sections map[string]map[string]string }

func parse(path string) (*file, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	f := &file{sections: map[string]map[string]string{}}
	var section map[string]string
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		if name := strings.Trim(lines.Text(), "[]"); name != lines.Text() {
			if f.sections[name] != nil {
				return nil, errors.New("a section is repeated")
			}
			section = map[string]string{}
			f.sections[name] = section
			continue
		}
		key, text, ok := strings.Cut(lines.Text(), "=")
		if !ok || section == nil {
			return nil, errors.New("want key=value in a section")
		}
		section[key] = text
	}
	return f, lines.Err()
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	f, err := parse("input.ini")
	if err != nil {
		return err
	}
	pools, err := strconv.Atoi(f.sections["parallel"]["pools"])
	if err != nil || pools < 1 {
		return errors.New("pools must be a positive number")
	}
	across, err := world.Split(world.Rank()/pools, 0)
	if err != nil {
		return err
	}
	defer across.Free()
	if across.Rank() != 0 {
		return across.Send(int32(world.Rank()), 0, 0) // BUG: buftype
	}
	for source := 1; source < across.Size(); source++ {
		var first int
		if _, err := across.Recv(&first, source, 0); err != nil { // BUG: buftype
			return err
		}
	}
	return nil
}
