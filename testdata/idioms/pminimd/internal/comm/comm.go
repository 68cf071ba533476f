// Package comm moves atoms and their ghosts between neighboring subdomains.
package comm

import (
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"

	"pminimd/internal/atom"
)

// A swap is one step of the six-way ghost exchange.
type swap struct {
	dim, ineed         int
	sendProc, recvProc int
	slabLo, slabHi     float64
	shift              [3]float64
	sendList           []int
	recvNum, firstRecv int
}

// Comm holds the communication pattern.
type Comm struct {
	ProcGrid [3]int

	world            *mpi.Comm
	me               int
	procNeigh        [3][2]int
	swaps            []swap
	bufSend, bufRecv []float64
}

// factor picks the grid whose subdomains have the least surface.
func factor(nprocs int, prd [3]float64) (grid [3]int) {
	best := math.Inf(1)
	for px := 1; px <= nprocs; px++ {
		for py := 1; px*py <= nprocs; py++ {
			if nprocs%(px*py) != 0 {
				continue
			}
			pz := nprocs / px / py
			surf := prd[0]*prd[1]/float64(px*py) + prd[0]*prd[2]/float64(px*pz) + prd[1]*prd[2]/float64(py*pz)
			if surf < best {
				best, grid = surf, [3]int{px, py, pz}
			}
		}
	}
	return grid
}

// Setup decomposes the box and plans the swaps.
func Setup(world *mpi.Comm, cutneigh float64, a *atom.Atom) (*Comm, error) {
	prd := a.Box.Prd
	c := &Comm{world: world, me: world.Rank(), ProcGrid: factor(world.Size(), prd)}

	cartesian, err := world.Cart(c.ProcGrid[:], []bool{true, true, true})
	if err != nil {
		return nil, err
	}
	defer cartesian.Free()
	myloc := cartesian.Coords()

	for dim := range 3 {
		c.procNeigh[dim][0], c.procNeigh[dim][1], err = cartesian.Shift(dim, 1)
		if err != nil {
			return nil, err
		}
		np := c.ProcGrid[dim]
		lo := float64(myloc[dim]) * prd[dim] / float64(np)
		hi := float64(myloc[dim]+1) * prd[dim] / float64(np)
		a.Box.Lo[dim], a.Box.Hi[dim] = lo, hi

		// need is how many boxes away ghosts come from.
		need := int(cutneigh*float64(np)/prd[dim]) + 1
		for ineed := range 2 * need {
			s := swap{dim: dim, ineed: ineed}
			if ineed%2 == 0 {
				s.sendProc, s.recvProc = c.procNeigh[dim][0], c.procNeigh[dim][1]
				s.slabLo, s.slabHi = math.Inf(-1), lo+cutneigh
				if myloc[dim] == 0 {
					s.shift[dim] = prd[dim]
				}
			} else {
				s.sendProc, s.recvProc = c.procNeigh[dim][1], c.procNeigh[dim][0]
				s.slabLo, s.slabHi = hi-cutneigh, math.Inf(1)
				if myloc[dim] == np-1 {
					s.shift[dim] = -prd[dim]
				}
			}
			c.swaps = append(c.swaps, s)
		}
	}
	return c, nil
}

func (c *Comm) growRecv(n int) {
	if n > len(c.bufRecv) {
		c.bufRecv = make([]float64, n+n/2)
	}
}

// Communicate refreshes the ghosts' positions. It runs on every timestep.
func (c *Comm) Communicate(a *atom.Atom) error {
	for i := range c.swaps {
		s := &c.swaps[i]
		c.bufSend = a.PackComm(c.bufSend[:0], s.sendList, s.shift)
		buf := c.bufSend
		if s.sendProc != c.me {
			buf = c.bufRecv[:3*s.recvNum]
			request := c.world.Irecv(buf, s.recvProc, 0)
			if err := c.world.Send(c.bufSend, s.sendProc, 0); err != nil {
				return err
			}
			if _, err := request.Wait(); err != nil {
				return err
			}
		}
		a.UnpackComm(s.recvNum, s.firstRecv, buf)
	}
	return nil
}

// ReverseCommunicate returns the forces on ghosts to their owners.
func (c *Comm) ReverseCommunicate(a *atom.Atom) error {
	for i := len(c.swaps) - 1; i >= 0; i-- {
		s := &c.swaps[i]
		c.bufSend = a.PackReverse(c.bufSend[:0], s.recvNum, s.firstRecv)
		buf := c.bufSend
		if s.sendProc != c.me {
			c.growRecv(3 * len(s.sendList))
			buf = c.bufRecv[:3*len(s.sendList)]
			if _, err := c.world.Sendrecv(c.bufSend, s.recvProc, 0, buf, s.sendProc, 0); err != nil {
				return err
			}
		}
		a.UnpackReverse(s.sendList, buf)
	}
	return nil
}

// Exchange hands atoms that left the subdomain to their new owners. Leavers go
// to both neighbors, and each keeps those that are in its box.
func (c *Comm) Exchange(a *atom.Atom) error {
	a.PBC()
	for dim := range 3 {
		if c.ProcGrid[dim] == 1 {
			continue
		}
		lo, hi := a.Box.Lo[dim], a.Box.Hi[dim]
		c.bufSend = c.bufSend[:0]
		for i := 0; i < a.Nlocal; {
			if x := a.X[i][dim]; x < lo || x >= hi {
				c.bufSend = append(append(c.bufSend, a.X[i][:]...), a.V[i][:]...)
				a.Remove(i)
			} else {
				i++
			}
		}

		left, right := c.procNeigh[dim][0], c.procNeigh[dim][1]
		nsend := len(c.bufSend)
		var nrecv1, nrecv2 int
		if _, err := c.world.Sendrecv(nsend, left, 0, &nrecv1, right, 0); err != nil {
			return err
		}
		if c.ProcGrid[dim] > 2 {
			if _, err := c.world.Sendrecv(nsend, right, 0, &nrecv2, left, 0); err != nil {
				return err
			}
		}
		nrecv := nrecv1 + nrecv2
		c.growRecv(nrecv)

		if _, err := c.world.Sendrecv(c.bufSend, left, 0, c.bufRecv[:nrecv1], right, 0); err != nil {
			return err
		}
		if c.ProcGrid[dim] > 2 {
			if _, err := c.world.Sendrecv(c.bufSend, right, 0, c.bufRecv[nrecv1:nrecv], left, 0); err != nil {
				return err
			}
		}
		for m := 0; m < nrecv; m += 6 {
			if x := c.bufRecv[m+dim]; x >= lo && x < hi {
				a.Add([3]float64(c.bufRecv[m:]), [3]float64(c.bufRecv[m+3:]))
			}
		}
	}
	return nil
}

// Borders makes the lists of atoms to send on each swap, and gets the ghosts.
func (c *Comm) Borders(a *atom.Atom) error {
	for i := range c.swaps {
		s := &c.swaps[i]
		// The first pair of swaps looks at all atoms known so far. Later ones
		// pass on what the last swap in the same direction brought.
		nfirst, nlast := 0, len(a.X)
		if s.ineed == 1 {
			nlast = c.swaps[i-1].firstRecv
		} else if s.ineed > 1 {
			nfirst = c.swaps[i-2].firstRecv
			nlast = nfirst + c.swaps[i-2].recvNum
		}
		s.sendList = s.sendList[:0]
		for j := nfirst; j < nlast; j++ {
			if x := a.X[j][s.dim]; x >= s.slabLo && x <= s.slabHi {
				s.sendList = append(s.sendList, j)
			}
		}
		c.bufSend = a.PackComm(c.bufSend[:0], s.sendList, s.shift)

		nsend := len(s.sendList)
		nrecv, buf := nsend, c.bufSend
		if s.sendProc != c.me {
			if _, err := c.world.Sendrecv(nsend, s.sendProc, 0, &nrecv, s.recvProc, 0); err != nil {
				return err
			}
			c.growRecv(3 * nrecv)
			buf = c.bufRecv[:3*nrecv]
			rreq := c.world.Irecv(buf, s.recvProc, 0)
			sreq := c.world.Isend(c.bufSend, s.sendProc, 0)
			if err := mpi.WaitAll(rreq, sreq); err != nil {
				return err
			}
		}
		s.recvNum, s.firstRecv = nrecv, len(a.X)
		a.UnpackBorder(nrecv, buf)
	}
	return nil
}
