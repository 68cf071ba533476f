package main

import "math/rand/v2"

// A Particle is not flat, so mpigen writes a codec for it.
type Particle struct {
	ID       int
	Species  string
	Position float64 // from 0 up to 1
	Velocity float64
	Track    []float64          // its earlier positions
	Traits   map[string]float64 // nil for most
	Parent   *Particle          // what it decayed from, if anything
}

// newParticle returns the same particle for an id on every rank.
func newParticle(id int) Particle {
	random := rand.New(rand.NewPCG(uint64(id), 1))
	p := Particle{ID: id, Species: "electron", Position: random.Float64(), Velocity: (random.Float64() - 0.5) / 4}
	switch id % 4 {
	case 1:
		p.Species, p.Traits = "ion", map[string]float64{"charge": 2, "mass": 4}
	case 2:
		p.Species, p.Parent = "muon", &Particle{Species: "pion", Position: p.Position}
	}
	return p
}

func (p *Particle) move() {
	p.Track = append(p.Track, p.Position)
	p.Position += p.Velocity
	if p.Position < 0 {
		p.Position++
	}
	if p.Position >= 1 {
		p.Position--
	}
}

// owner returns the rank whose slab holds the particle.
func (p *Particle) owner(size int) int { return min(int(p.Position*float64(size)), size-1) }
