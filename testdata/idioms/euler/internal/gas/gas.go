// Package gas has the Euler equations of a perfect gas.
package gas

import "math"

// Gamma is the ratio of specific heats.
const Gamma = 1.4

// State is density, the two momenta and total energy.
type State [4]float64

// Normal is a face's normal, as long as the face.
type Normal struct{ X, Y float64 }

// FreeStream has unit density and sound speed.
func FreeStream(mach float64) State {
	return State{1, mach, 0, 1/(Gamma*(Gamma-1)) + mach*mach/2}
}

// Pressure of the state.
func (u State) Pressure() float64 {
	return (Gamma - 1) * (u[3] - (u[1]*u[1]+u[2]*u[2])/(2*u[0]))
}

// Sound is the speed of sound.
func (u State) Sound() float64 { return math.Sqrt(Gamma * u.Pressure() / u[0]) }

// Mach number of the state.
func (u State) Mach() float64 { return math.Hypot(u[1], u[2]) / u[0] / u.Sound() }

// Physical is false for a vacuum, a negative pressure or a NaN.
func (u State) Physical() bool { return u[0] > 0 && u.Pressure() > 0 }

// Mirror reflects the velocity in a wall.
func (u State) Mirror(n Normal) State {
	k := 2 * (u[1]*n.X + u[2]*n.Y) / (n.X*n.X + n.Y*n.Y)
	return State{u[0], u[1] - k*n.X, u[2] - k*n.Y, u[3]}
}

// Plus is u + a v.
func (u State) Plus(a float64, v State) State {
	return State{u[0] + a*v[0], u[1] + a*v[1], u[2] + a*v[2], u[3] + a*v[3]}
}

func (u State) flux(n Normal) (State, float64) {
	p, q := u.Pressure(), (u[1]*n.X+u[2]*n.Y)/u[0]
	f := State{u[0] * q, u[1]*q + p*n.X, u[2]*q + p*n.Y, (u[3] + p) * q}
	return f, math.Abs(q) + u.Sound()*math.Hypot(n.X, n.Y)
}

// Rusanov returns the flux through a face and its spectral radius.
func Rusanov(l, r State, n Normal) (State, float64) {
	fl, sl := l.flux(n)
	fr, sr := r.flux(n)
	s := max(sl, sr)
	return State{}.Plus(0.5, fl).Plus(0.5, fr).Plus(-s/2, r.Plus(-1, l)), s
}
