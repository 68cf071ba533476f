// Package atom stores owned and ghost atoms, and packs them for messages.
package atom

import "math"

// Box is the periodic box and this rank's part of it.
type Box struct {
	Prd, Lo, Hi [3]float64
}

// Atom holds Nlocal owned atoms, followed in X and F by Nghost ghosts.
type Atom struct {
	Natoms, Nlocal, Nghost int
	X, V, F                [][3]float64
	Box                    Box
}

// New returns an empty box of nx by ny by nz fcc cells.
func New(nx, ny, nz int, rho float64) *Atom {
	lattice := math.Cbrt(4 / rho)
	a := &Atom{Natoms: 4 * nx * ny * nz}
	a.Box.Prd = [3]float64{float64(nx) * lattice, float64(ny) * lattice, float64(nz) * lattice}
	return a
}

// Add appends an owned atom. There must be no ghosts.
func (a *Atom) Add(x, v [3]float64) {
	a.X = append(a.X, x)
	a.V = append(a.V, v)
	a.Nlocal++
}

// Remove overwrites atom i with the last one.
func (a *Atom) Remove(i int) {
	a.Nlocal--
	a.X[i], a.V[i] = a.X[a.Nlocal], a.V[a.Nlocal]
	a.X, a.V = a.X[:a.Nlocal], a.V[:a.Nlocal]
}

// PBC drops the ghosts and wraps the owned atoms into the box.
func (a *Atom) PBC() {
	a.X, a.Nghost = a.X[:a.Nlocal], 0
	for i := range a.X {
		for d, prd := range a.Box.Prd {
			if a.X[i][d] < 0 {
				a.X[i][d] += prd
			}
			if a.X[i][d] >= prd {
				a.X[i][d] -= prd
			}
		}
	}
}

// PackComm appends the shifted positions of the listed atoms to buf.
func (a *Atom) PackComm(buf []float64, list []int, shift [3]float64) []float64 {
	for _, j := range list {
		buf = append(buf, a.X[j][0]+shift[0], a.X[j][1]+shift[1], a.X[j][2]+shift[2])
	}
	return buf
}

// UnpackComm updates n ghosts from first on.
func (a *Atom) UnpackComm(n, first int, buf []float64) {
	for i := range n {
		a.X[first+i] = [3]float64(buf[3*i:])
	}
}

// UnpackBorder appends n ghosts.
func (a *Atom) UnpackBorder(n int, buf []float64) {
	for i := range n {
		a.X = append(a.X, [3]float64(buf[3*i:]))
	}
	a.Nghost += n
}

// PackReverse appends the forces on n ghosts to buf.
func (a *Atom) PackReverse(buf []float64, n, first int) []float64 {
	for i := range n {
		buf = append(buf, a.F[first+i][:]...)
	}
	return buf
}

// UnpackReverse adds forces to the listed atoms.
func (a *Atom) UnpackReverse(list []int, buf []float64) {
	for i, j := range list {
		for d := range 3 {
			a.F[j][d] += buf[3*i+d]
		}
	}
}
