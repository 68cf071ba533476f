// Package replay runs a program's code abstractly on a few ranks, and reports
// the faults that it meets.
//
// Rank, size and whatever follows from them and from constants are concrete.
// Everything else is an unknown value with an identity: a hash of how it was
// computed. Two ranks hold the same value exactly when the identities agree, so
// uniformity needs no analysis of its own, and is as fine as memory is: a field,
// an element, a value that came in a message.
//
// At a branch on an unknown, replay first runs both sides and merges them
// (merge.go). If a side communicates, it takes that back and guesses instead
// (guess.go); later runs try the other way (plan.go). A guess belongs to the
// condition's identity, so all ranks with the same condition go the same way, as
// do two tests of it. Long loops are summarized if they only compute, and
// shortened if they communicate (loop.go, shorten.go).
//
// Sends wait for their receives and collectives synchronize, as in the runtime's
// strict mode. Paths that end the job are dropped. Wherever replay loses track,
// it marks what it no longer knows, and the checks stay silent about that.
package replay
