package exchange

import (
	"github.com/mpivet/mpivet/runtime/internal/buffer"
	"github.com/mpivet/mpivet/runtime/internal/race"
	"github.com/mpivet/mpivet/runtime/internal/runs"
)

// standIns take the place of an exchange's receive buffers under the race detector. See package race.
type standIns struct {
	homes  []runs.Set
	aways  [][]byte
	flight race.Flight
}

// replace returns the receive to carry out in place of t.
func (s *standIns) replace(t *Transfer) *Transfer {
	if !race.Enabled {
		return t
	}
	moved := *t
	moved.memory = runs.Of(buffer.Aligned(t.memory.Len()))
	s.homes, s.aways = append(s.homes, t.memory), append(s.aways, moved.memory.Span)
	return &moved
}

// guard has any access to the user's buffers reported, until deliver.
func (s *standIns) guard() {
	if race.Enabled {
		s.flight = race.Begin(s.homes...)
	}
}

func (s *standIns) deliver(arrived bool) {
	s.flight.End()
	for i := 0; arrived && i < len(s.homes); i++ {
		s.homes[i].Unpack(s.aways[i], 0)
	}
}
