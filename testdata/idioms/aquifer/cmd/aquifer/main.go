// Aquifer simulates confined groundwater flow and solute transport.
package main

import (
	"flag"
	"log"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"aquifer/internal/model"
	"aquifer/site"
)

func main() {
	log.SetFlags(0)
	path := flag.String("site", "site.json", "site description")
	var opt model.Options
	flag.StringVar(&opt.OutDir, "out", os.Getenv("AQUIFER_OUT"), "folder for head and concentration arrays")
	flag.Float64Var(&opt.Tolerance, "tol", 1e-10, "relative residual of the flow solver")
	flag.BoolVar(&opt.FlowOnly, "flow-only", false, "skip transport")
	flag.Parse()

	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	world := env.World()
	s, err := site.Load(world, *path)
	if err != nil {
		log.Fatalf("site: %v", err)
	}
	m, err := model.New(world, s, opt)
	if err != nil {
		log.Fatalf("setup: %v", err)
	}
	if err := m.Run(); err != nil {
		log.Fatalf("rank %d: %v", world.Rank(), err)
	}
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
}
