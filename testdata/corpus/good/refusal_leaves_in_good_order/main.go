// All ranks leave in good order over a setting that they refuse.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type lattice struct {
	Kind              string
	Width, Height     int
	Hopping, Disorder float64
}

func (l lattice) check() error {
	switch l.Kind {
	case "square", "triangular", "honeycomb":
	default:
		return errors.New("unknown kind of lattice")
	}
	if l.Width < 3 || l.Height < 3 {
		return errors.New("the lattice is too small")
	}
	if l.Hopping == 0 || l.Disorder < 0 {
		return errors.New("hopping must not be zero, nor disorder negative")
	}
	return nil
}

type settings struct {
	Lattice lattice
	Kernel  string
	Target  float64
	Teams   int
}

func (s settings) check(ranks int) error {
	if err := s.Lattice.check(); err != nil {
		return err
	}
	switch {
	case s.Target < 0:
		return errors.New("the target must not be negative")
	case s.Kernel != "jackson" && s.Kernel != "lorentz":
		return errors.New("unknown kernel")
	case s.Teams < 1 || s.Teams > ranks:
		return errors.New("the ranks can't form that many teams")
	case s.Lattice.Width*s.Lattice.Height < ranks:
		return errors.New("there are fewer sites than ranks")
	}
	return nil
}

func load(path string, ranks int) (settings, error) {
	s := settings{Lattice: lattice{"square", 16, 16, 1, 0}, Kernel: "jackson", Teams: 1}
	if path != "" {
		text, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		if err := json.Unmarshal(text, &s); err != nil {
			log.Fatal(err)
		}
	}
	return s, s.check(ranks)
}

func main() {
	path := flag.String("in", "", "a file of settings")
	flag.Parse()
	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	status := 0
	if s, err := load(*path, env.World().Size()); err != nil {
		log.Print(err)
		status = 2
	} else if err := report(env.World(), s.Teams); err != nil {
		log.Fatal(err)
	}
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

func report(world *mpi.Comm, teams int) error {
	team, err := world.Split(world.Rank()*teams/world.Size(), 0)
	if err != nil {
		return err
	}
	defer team.Free()
	leaders, err := world.Split(team.Rank(), 0)
	if err != nil {
		return err
	}
	defer leaders.Free()
	if team.Rank() != 0 {
		return nil
	}
	if leaders.Rank() != 0 {
		return leaders.Send(team.Size(), 0, 0)
	}
	for range leaders.Size() - 1 {
		if _, err := leaders.Recv(new(int), mpi.AnySource, 0); err != nil {
			return err
		}
	}
	return nil
}
