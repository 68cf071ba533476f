package gauge

import (
	"sort"

	"github.com/mpivet/mpivet/runtime/mpi"

	"river/internal/catchment"
	"river/internal/routing"
)

const (
	tagFlood = 1
	tagDone  = 2
)

// Flood is a spell above bankfull.
type Flood struct {
	Basin       int
	Start, Days int
	Peak        float64
}

func spells(basin int, q []float64, bankfull float64) []Flood {
	var list []Flood
	for t := catchment.Warmup; t < len(q); t++ {
		if q[t] <= bankfull {
			continue
		}
		f := Flood{Basin: basin, Start: t}
		for ; t < len(q) && q[t] > bankfull; t++ {
			f.Days++
			f.Peak = max(f.Peak, q[t])
		}

		list = append(list, f)
	}

	return list
}

// Floods collects the spells of all basins on the team's first rank, worst first.
func Floods(m *routing.Model, bankfull float64) ([]Flood, error) {
	// The model's own tags are basin numbers, so take a separate channel.
	c, err := m.Comm.Dup()
	if err != nil {
		return nil, err
	}

	defer c.Free()
	var floods []Flood
	for _, b := range m.Mine {
		floods = append(floods, spells(b, m.Flow[b], bankfull)...)
	}
	if c.Rank() != 0 {
		for _, f := range floods {
			if err := c.Send(f, 0, tagFlood); err != nil {
				return nil, err
			}

		}

		return nil, c.Send(Flood{}, 0, tagDone)
	}

	for active := c.Size() - 1; active > 0; {
		var f Flood
		st, err := c.Recv(&f, mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return nil, err
		}

		switch st.Tag {
		case tagFlood:
			floods = append(floods, f)
		case tagDone:
			active--
		}

	}

	sort.Slice(floods, func(i, j int) bool {
		return floods[i].Peak > floods[j].Peak
	})
	return floods, nil
}
