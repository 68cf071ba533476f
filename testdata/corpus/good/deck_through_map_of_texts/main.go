// Every rank reads the deck into a map, assigns the settings in that map's order, and lists all that is wrong with them.
package main

import (
	"bufio"
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type params struct {
	rows, columns, steps, source, material, seconds int
}

func readDeck(path string) (map[string]string, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	texts := map[string]string{}
	lines := bufio.NewScanner(f)
	for lines.Scan() {
		name, text, _ := strings.Cut(lines.Text(), "=")
		texts[name] = text
	}
	return texts, lines.Err()
}

func load(path string) (p params, err error) {
	p.steps = 10
	texts, err := readDeck(path)
	if err != nil {
		return p, err
	}
	targets := map[string]*int{
		"rows": &p.rows, "columns": &p.columns, "steps": &p.steps,
		"source": &p.source, "material": &p.material, "seconds": &p.seconds,
	}
	for name, text := range texts {
		target, known := targets[name]
		if !known {
			return p, errors.New("unknown setting")
		}
		if *target, err = strconv.Atoi(text); err != nil {
			return p, err
		}
	}
	var errs []error
	need := func(ok bool, message string) {
		if !ok {
			errs = append(errs, errors.New(message))
		}
	}
	need(p.source >= 0 && p.source <= 1, "source must be 0 or 1")
	need(p.material >= 0 && p.material <= 1, "material must be 0 or 1")
	need(p.steps > 0, "steps must be positive")
	return p, errors.Join(errs...)
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	p, err := load("deck.txt")
	if err != nil {
		return err
	}
	dims, err := mpi.Dims(world.Size(), p.rows, p.columns)
	if err != nil {
		return err
	}
	grid, err := world.Cart(dims, nil)
	if err != nil {
		return err
	}
	defer grid.Free()
	start := time.Now()
	for range p.steps {
		elapsed, err := mpi.AllreduceValue(grid.Comm, time.Since(start), mpi.Max)
		if err != nil {
			return err
		}
		if p.seconds > 0 && elapsed > time.Duration(p.seconds)*time.Second {
			break
		}
	}
	return nil
}
