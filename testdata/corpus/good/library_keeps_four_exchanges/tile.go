// New keeps all four exchanges in the Tile that it returns, and Close frees them.
package halofree

import "github.com/mpivet/mpivet/runtime/mpi"

type Tile struct {
	level [2][]float64
	halo  [2][2]*mpi.Exchange // by time level and direction
}

func New(c *mpi.Comm) (*Tile, error) {
	t := &Tile{}
	peers := [2]int{(c.Rank() + 1) % c.Size(), (c.Rank() + c.Size() - 1) % c.Size()}
	for k := range t.level {
		u := make([]float64, 4)
		t.level[k] = u
		for d := range 2 {
			var err error
			t.halo[k][d], err = mpi.NewExchange(c, mpi.SendTo(&u[2-d], peers[d], 0), mpi.RecvFrom(&u[3*d], peers[1-d], 0))
			if err != nil {
				return nil, err
			}
		}
	}
	return t, nil
}

func (t *Tile) Close() {
	for _, xs := range t.halo {
		for _, x := range xs {
			x.Free()
		}
	}
}

// Sync fills the halos of one time level.
func (t *Tile) Sync(level int) error {
	if err := t.halo[level][0].Run(); err != nil {
		return err
	}
	return t.halo[level][1].Run()
}
