package collective

import (
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// check finds out why ranks' collectives do not pair.
type check struct {
	model.Deaf
	job      *model.Job
	evidence map[uint64]bool       // the ways of a guess under which a parting has shown, in any job
	ordered  map[orderKey][]uint64 // the collectives that depended on the order of a map
}

func newCheck() model.Observer {
	return &check{evidence: map[uint64]bool{}}
}

func (c *check) Started(j *model.Job) { c.job, c.ordered = j, map[orderKey][]uint64{} }
