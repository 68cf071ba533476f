// Command pminimd is a Lennard-Jones molecular dynamics code with spatial
// decomposition, after the Mantevo mini-application.
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"pminimd/internal/atom"
	"pminimd/internal/comm"
	"pminimd/internal/input"
	"pminimd/internal/md"
)

func main() {
	path := flag.String("i", "in.lj.miniMD", "input file")
	nsteps := flag.Int("n", -1, "override the number of timesteps")
	size := flag.Int("s", -1, "override the linear dimension of the box")
	half := flag.Bool("half_neigh", true, "use half neighbor lists and Newton's third law")
	yaml := flag.Bool("o", false, "print the long report")
	flag.Parse()

	mpi.Main(func(world *mpi.Comm) error {
		me := world.Rank()
		in, err := input.Read(*path)
		if err := world.Agree(err); err != nil {
			return err
		}
		if *nsteps >= 0 {
			in.Ntimes = *nsteps
		}
		if *size > 0 {
			in.Nx, in.Ny, in.Nz = *size, *size, *size
		}

		atoms := atom.New(in.Nx, in.Ny, in.Nz, in.Rho)
		c, err := comm.Setup(world, in.NeighCut, atoms)
		if err != nil {
			return fmt.Errorf("comm setup: %w", err)
		}
		sim := &md.Sim{World: world, In: in, Atom: atoms, Comm: c, Half: *half}
		if err := sim.CreateAtoms(); err != nil {
			return err
		}
		if err := sim.CreateVelocity(); err != nil {
			return err
		}
		if me == 0 {
			fmt.Printf("# %d atoms on a %v grid, %d steps\n", atoms.Natoms, c.ProcGrid, in.Ntimes)
			fmt.Println("# Timestep T U P")
		}
		if err := sim.Run(); err != nil {
			return err
		}
		if err := sim.CheckLost(); err != nil {
			return err
		}
		if *yaml {
			return sim.Output()
		}
		return nil
	})
}
