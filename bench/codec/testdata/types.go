package main

import "time"

//go:generate go tool mpigen
//go:generate go tool msgp -io=false -tests=false

// Tuples are msgp's fastest form: like ours, they leave out the names of fields.
//
//msgp:tuple Record Particle Node Report
//msgp:ignore shapes

// A Record is small, with a bit of everything.
type Record struct {
	Name     string
	Born     time.Time
	Phone    string
	Siblings int
	Married  bool
	Balance  float64
}

// A Particle is mostly numbers.
type Particle struct {
	ID       int64
	Species  string
	Position [3]float64
	Velocity [3]float64
	Track    []float64
}

// Particles is a batch on its way to another rank.
type Particles []Particle

// A Node is recursive.
type Node struct {
	Mass        float64
	Left, Right *Node
}

// A Report is mostly strings and maps.
type Report struct {
	Lines  []string
	Counts map[string]int
}

//mpi:scope Shapes
type shapes struct {
	Record    Record    `mpi:"message"`
	Particles Particles `mpi:"message"`
	Tree      Node      `mpi:"message"`
	Report    Report    `mpi:"message"`
}
