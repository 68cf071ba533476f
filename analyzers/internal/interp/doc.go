// Package interp runs copies of a program side by side, on values that may be unknown.
// How the copies affect each other is up to a [Host], and what lies outside their code to a [Library].
//
// At a branch on an unknown, it first runs both sides and merges them (merge.go).
// If a side has an effect that can't be taken back, it guesses instead (guess.go),
// and offers the other way to a later run (plan.go). A guess belongs to the
// condition's identity, so all processes with the same condition go the same way,
// as do two tests of it. Long loops are summarized if they only compute, and
// shortened if they communicate (loop.go, shorten.go).
//
// Paths that end the job are dropped. Wherever the interpreter loses track, it
// marks what it no longer knows, so that nobody draws conclusions from that.
package interp
