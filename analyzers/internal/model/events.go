package model

import (
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// An Observer hears what happens in the jobs of one package, one job after another.
// It embeds [Deaf], and has methods for the events that it needs.
//
// A method that is given a thread runs on it, at the call that causes the event.
// An observer may report, and may end a run whose rest would prove nothing, but
// leaves ranks, requests and memory as they are.
type Observer interface {
	// Started begins a job. What an observer knows of the last one no longer holds.
	Started(j *Job)
	// Refused is a call that the runtime refuses at once.
	Refused(t Thread, r Refusal)

	// Entering is a collective that has passed its own checks, before it meets the other ranks'.
	Entering(t Thread, e *Entry)
	// Created is a new communicator, from the collective e.
	Created(t Thread, e *Entry, m *Member)

	// Mispaired is a fault in the plans of an exchange, which all ranks have now met to make.
	Mispaired(t Thread, m Mispairing)

	// Addressed is a send, a receive or a probe, whether or not replay can pair it.
	Addressed(t Thread, q *Request)
	// Posted is a send or a receive, before it is matched.
	Posted(t Thread, q *Request)
	// Probing is a probe, before it looks.
	Probing(t Thread, q *Request)
	// Rejected is a message that its receive can't take.
	Rejected(t Thread, r Rejection)
	// Received is a receive or a probe that has got its status.
	Received(t Thread, q *Request)
	// Examined is the message of a scope's Recv, which has met its case or has passed a type switch unhandled.
	Examined(t Thread, recv *Request, handled bool)

	// Accessed is a use of memory that a pending request has borrowed, or that has been freed.
	Accessed(t Thread, r value.Region, u interp.Use)
	// Resliced is a slice that is cut to a length from a wildcard receive.
	Resliced(t Thread, s *value.Slice, length value.Value)
	// Completed is a request that the program has waited for.
	Completed(t Thread, q *Request)
	// Guessing is a hunch, before it makes what follows less sure.
	Guessing(t Thread, h *hunch.Hunch)

	// Returned is a function that has communicated, after its return at a place. Only a traced job has this event.
	Returned(t Thread, at *code.Place, result value.Value)
	// Leaving is a rank that finalizes, or that returns to a caller who gets what is held.
	Leaving(t Thread, held map[memory.Resource]bool)
	// Quitting is a process that ends with success, but has not finalized.
	Quitting(t Thread, e *Env)

	// Stuck is a send or a receive that blocks its rank when no rank can move.
	Stuck(q *Request)
	// Mismatched ends a traced job whose ranks' collectives do not pair. It reports whether it has found the cause.
	Mismatched(m *Mismatch) bool
	// Ended ends a job, unless a mismatch has put it in doubt.
	Ended(j *Job)
	// Explored follows the last job of an entry. If wholly, no way to run it is left untried.
	Explored(entry *code.Func, wholly bool)
}

// Deaf is an observer that does nothing.
type Deaf struct{}

func (Deaf) Started(*Job)                               {}
func (Deaf) Refused(Thread, Refusal)                    {}
func (Deaf) Entering(Thread, *Entry)                    {}
func (Deaf) Created(Thread, *Entry, *Member)            {}
func (Deaf) Mispaired(Thread, Mispairing)               {}
func (Deaf) Addressed(Thread, *Request)                 {}
func (Deaf) Posted(Thread, *Request)                    {}
func (Deaf) Probing(Thread, *Request)                   {}
func (Deaf) Examined(Thread, *Request, bool)            {}
func (Deaf) Rejected(Thread, Rejection)                 {}
func (Deaf) Received(Thread, *Request)                  {}
func (Deaf) Accessed(Thread, value.Region, interp.Use)  {}
func (Deaf) Resliced(Thread, *value.Slice, value.Value) {}
func (Deaf) Completed(Thread, *Request)                 {}
func (Deaf) Guessing(Thread, *hunch.Hunch)              {}
func (Deaf) Returned(Thread, *code.Place, value.Value)  {}
func (Deaf) Leaving(Thread, map[memory.Resource]bool)   {}
func (Deaf) Quitting(Thread, *Env)                      {}
func (Deaf) Stuck(*Request)                             {}
func (Deaf) Mismatched(*Mismatch) bool                  { return false }
func (Deaf) Ended(*Job)                                 {}
func (Deaf) Explored(*code.Func, bool)                  {}
