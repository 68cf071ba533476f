// Command phylo samples phylogenies by Metropolis-coupled MCMC.
package main

import (
	"flag"
	"log"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"

	"phylo/internal/mc3"
)

func main() {
	cfg := mc3.Defaults()
	flag.StringVar(&cfg.Data, "data", "", "FASTA alignment (default: simulate one)")
	flag.StringVar(&cfg.Trees, "trees", "", "file for the sampled trees")
	flag.IntVar(&cfg.Chains, "chains", cfg.Chains, "number of coupled chains")
	flag.IntVar(&cfg.Generations, "ngen", cfg.Generations, "generations")
	flag.IntVar(&cfg.SwapEvery, "swapfreq", cfg.SwapEvery, "generations between swaps")
	flag.IntVar(&cfg.SampleEvery, "samplefreq", cfg.SampleEvery, "generations between samples")
	flag.Float64Var(&cfg.Heat, "temp", cfg.Heat, "heating increment")
	flag.Float64Var(&cfg.StopESS, "stopess", 0, "stop at this effective sample size")
	flag.Parse()
	if s := os.Getenv("PHYLO_SEED"); s != "" {
		seed, err := strconv.ParseUint(s, 10, 64)
		if err != nil {
			log.Fatalf("PHYLO_SEED: %v", err)
		}
		cfg.Seed = seed
	}

	env, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := mc3.Run(env.World(), cfg, os.Stdout); err != nil {
		log.Print(err)
		env.World().Abort(1)
	}
	if err := env.Finalize(); err != nil {
		log.Fatal(err)
	}
}
