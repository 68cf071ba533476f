package md

func dist(a, b [3]float64) (del [3]float64, rsq float64) {
	del = [3]float64{a[0] - b[0], a[1] - b[1], a[2] - b[2]}
	return del, del[0]*del[0] + del[1]*del[1] + del[2]*del[2]
}

// below orders the two images of a pair that spans a boundary, so that only
// one rank computes it.
func below(del [3]float64) bool {
	const tiny = 1e-9
	for d := 2; d >= 0; d-- {
		if del[d] > tiny || del[d] < -tiny {
			return del[d] > 0
		}
	}
	return false
}

// buildNeighbors makes the Verlet lists.
func (s *Sim) buildNeighbors() {
	a := s.Atom
	cutsq := s.In.NeighCut * s.In.NeighCut
	s.neighbors = make([][]int32, a.Nlocal)
	for i := range a.Nlocal {
		for j := range a.X {
			del, rsq := dist(a.X[i], a.X[j])
			if j == i || rsq > cutsq {
				continue
			}
			if s.Half && (j < i || j >= a.Nlocal && below(del)) {
				continue
			}
			s.neighbors[i] = append(s.neighbors[i], int32(j))
		}
	}
}

// force computes forces, energy and virial.
func (s *Sim) force() error {
	a, in := s.Atom, s.In
	a.F = append(a.F[:0], make([][3]float64, len(a.X))...)
	s.engVdwl, s.virial = 0, 0
	sigma2 := in.Sigma * in.Sigma
	scale := 0.5
	if s.Half {
		scale = 1
	}
	for i, list := range s.neighbors {
		for _, j := range list {
			del, rsq := dist(a.X[i], a.X[j])
			if rsq >= in.ForceCut*in.ForceCut {
				continue
			}
			sr2 := sigma2 / rsq
			sr6 := sr2 * sr2 * sr2
			f := 48 * sr6 * (sr6 - 0.5) / rsq * in.Epsilon
			for d := range del {
				a.F[i][d] += del[d] * f
				if s.Half {
					a.F[j][d] -= del[d] * f
				}
			}
			s.engVdwl += scale * 4 * sr6 * (sr6 - 1) * in.Epsilon
			s.virial += scale * rsq * f
		}
	}
	s.timer.stamp(timeForce)
	if s.Half {
		defer s.timer.stamp(timeComm)
		return s.Comm.ReverseCommunicate(a)
	}
	return nil
}
