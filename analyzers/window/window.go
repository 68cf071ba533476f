// Package window defines the check for one-sided communication.
package window

import (
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

const name = "window"

const doc = `report races and misused epochs in one-sided communication

A Put, a Get or an accumulation is complete only after the next Flush, Unlock or
Fence that covers its target. This check reports:

  - two accesses to one element that race: one writes, they are not both atomic,
    and neither is complete before the other starts. They may be by two ranks or
    by one, and one may be a plain load or store of Local or Shared;
  - a buffer that is touched before its access is complete;
  - an access with no Fence before it and no lock on its target;
  - a lock that is never released, taken twice, or held while its rank waits for
    another that needs it, and an Unlock with no lock;
  - an access that nothing completes, and use of a window after Free;
  - an offset outside the target's part of the window.

A Fence or a Free that only some ranks reach is reported by the collective check.

Fences, collectives, messages and exclusive locks order ranks. The check does not
follow the values in a window. A rank that branches on one may have waited for
another rank that way, so its races with others are left to strict mode until all
ranks next meet. So are races between ranks at offsets or targets that come from
data, or from the arguments of a library's function.

Wrong, since a barrier completes nothing:

	w.LockAll()
	w.Put(row, right, 0)
	world.Barrier()
	use(w.Local())

Right:

	w.LockAll()
	w.Put(row, right, 0)
	w.Flush(right)
	world.Barrier()
	use(w.Local())`

// Analyzer reports races and misused epochs in one-sided communication.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Traits:  finding.Traits{NeedsCaller: true, ExplainedBy: []string{"argument", "collective"}},
	Observe: func() model.Observer { return new(check) },
})

type check struct {
	model.Deaf
	uses map[place][]*use
}

var _ model.WindowObserver = (*check)(nil)

func (c *check) Started(*model.Job) { c.uses = map[place][]*use{} }
