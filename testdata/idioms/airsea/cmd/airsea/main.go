// Command airsea couples an atmosphere and an ocean that run on different ranks.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"airsea/internal/couple"
)

type settings struct {
	Cells, Windows     int
	OceanShare         float64
	AirSteps, SeaSteps int
}

func main() {
	path := flag.String("config", "airsea.json", "settings")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		var s settings
		raw, err := os.ReadFile(*path)
		if err == nil {
			err = json.Unmarshal(raw, &s)
		}
		if err := world.Agree(err); err != nil {
			return err
		}
		if world.Size() < 2 {
			fmt.Println("airsea needs two ranks or more; nothing done")
			return nil
		}
		return run(world, s)
	})
}

func run(world *mpi.Comm, s settings) error {
	seaRanks := min(max(1, int(s.OceanShare*float64(world.Size()))), world.Size()-1)
	air := couple.Side{First: 0, Ranks: world.Size() - seaRanks}
	sea := couple.Side{First: air.Ranks, Ranks: seaRanks}
	mine, other, name := air, sea, "air"
	steps, rate, start := s.AirSteps, 0.05, 270.0
	if world.Rank() >= sea.First {
		mine, other, name = sea, air, "sea"
		steps, rate, start = s.SeaSteps, 0.01, 290.0
	}
	model, err := world.Split(mine.First, world.Rank())
	if err != nil {
		return err
	}
	defer model.Free()
	link := couple.Connect(world, s.Cells, mine, other)
	temp, across := make([]float64, link.Cells), make([]float64, link.Cells)
	for i := range temp {
		temp[i] = start
	}
	var mean float64
	for range s.Windows {
		if err := link.Swap(temp, across); err != nil {
			return err
		}
		for range steps {
			sum := 0.0
			for _, t := range temp {
				sum += t / float64(s.Cells)
			}
			mean, err = mpi.AllreduceValue(model, sum, mpi.Sum)
			if err != nil {
				return err
			}
			for i, t := range temp {
				temp[i] += rate*(across[i]-t) + 0.1*(mean-t)
			}
		}
	}
	if model.Rank() == 0 {
		fmt.Printf("%s: %.3f K\n", name, mean)
	}
	return nil
}
