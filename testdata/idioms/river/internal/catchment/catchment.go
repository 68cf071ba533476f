// Package catchment describes the sub-basins and their weather.
package catchment

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand"
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Warmup is the number of days that are left out of all scores.
const Warmup = 20

// Basin drains into Down, which has a lower index; the outlet has -1.
type Basin struct {
	Down    int
	Area    float64 // km2
	Length  float64 // km
	Wetness float64 // factor on the rainfall
	Gauged  bool
}

// Catchment is known to every rank.
type Catchment struct {
	Basins []Basin
	Rain   []float64
}

// Source says where the data come from.
type Source struct {
	Network, Rain string
	Basins, Days  int
}

// Load reads on rank 0 and broadcasts.
func Load(c *mpi.Comm, src Source) (*Catchment, error) {
	ct := new(Catchment)
	var err error
	if c.Rank() == 0 {
		err = ct.read(src)
	}
	if err := c.Agree(err); err != nil {
		return nil, err
	}

	if err := c.Bcast(&ct.Basins, 0); err != nil {
		return nil, err
	}

	if err := c.Bcast(&ct.Rain, 0); err != nil {
		return nil, err
	}

	return ct, nil
}

func (ct *Catchment) read(src Source) error {
	if err := ct.readNetwork(src); err != nil {
		return err
	}

	if err := ct.readRain(src); err != nil {
		return err
	}

	if len(ct.Basins) == 0 || !ct.Basins[0].Gauged {
		return errors.New("the network needs a gauged outlet")
	}
	if len(ct.Rain) < 2*Warmup {
		return fmt.Errorf("the record needs %d days", 2*Warmup)
	}
	for i, b := range ct.Basins {
		if b.Down >= i || b.Down < -1 {
			return fmt.Errorf("basin %d must drain into an earlier one", i)
		}
		if b.Area <= 0 || b.Length <= 0 {
			return fmt.Errorf("basin %d has no extent", i)
		}
	}

	return nil
}

func (ct *Catchment) readNetwork(src Source) error {
	if src.Network != "" {
		text, err := os.ReadFile(src.Network)
		if err != nil {
			return err
		}

		return json.Unmarshal(text, &ct.Basins)
	}

	rng := rand.New(rand.NewSource(3))
	for i := range src.Basins {
		ct.Basins = append(ct.Basins, Basin{
			Down:    (i+1)/2 - 1,
			Area:    40 + 80*rng.Float64(),
			Length:  10 + 20*rng.Float64(),
			Wetness: 0.8 + 0.4*rng.Float64(),
			Gauged:  i == 0 || i == 2 || i == 5,
		})
	}

	return nil
}

func (ct *Catchment) readRain(src Source) error {
	if src.Rain == "" {
		rng := rand.New(rand.NewSource(5))
		for range src.Days {
			mm := 0.0
			if rng.Float64() < 0.35 {
				mm = 12 * rng.ExpFloat64()
			}
			ct.Rain = append(ct.Rain, mm)
		}

		return nil
	}

	text, err := os.ReadFile(src.Rain)
	if err != nil {
		return err
	}

	for _, word := range strings.Fields(string(text)) {
		mm, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return err
		}

		if !(mm >= 0) {
			return fmt.Errorf("bad rainfall %q", word)
		}
		ct.Rain = append(ct.Rain, mm)
	}

	return nil
}

// Tributaries lists the basins that drain into b.
func (ct *Catchment) Tributaries(b int) []int {
	var list []int
	for i, up := range ct.Basins {
		if up.Down == b {
			list = append(list, i)
		}
	}

	return list
}

// Evaporation is the potential rate in mm on a day.
func Evaporation(day int) float64 {
	return 2 - 1.5*math.Cos(2*math.Pi*float64(day)/365)
}
