// Package hooks lets a tracer or a test see the calls that a rank's program makes.
package hooks

import "github.com/mpivet/mpivet/runtime/internal/site"

// Hooks are called on the goroutine that makes a call, never with the engine locked.
// Several goroutines may call them at once. Any of them may be nil.
type Hooks struct {
	// Enter begins a call, whose site is known. Its result goes to the other hooks.
	Enter func(call site.Call) Span
	// Send comes before a message leaves. Its result travels with the message, as its Word.
	Send func(Span, Message) (word uint64)
	// Receive comes once a message is in its buffer. started is the call that asked
	// for it, which is an Irecv if the span is that of a Wait.
	Receive func(_ Span, started site.Call, _ Message)
	// Expect comes before a receive is posted. A sender that waits for that receive gets its result.
	Expect func(Span) (word uint64)
	// Partner passes on a peer's word where no message is received: its Expect's, when
	// a send that waited for it completes, or its Send's, when a probe finds the message.
	Partner func(_ Span, peer int, word uint64)
	// Collective comes before a collective runs, or each step of a call such as Split.
	Collective func(Span, Collective)
	// Access tells of bytes that a call moves with no message, from one rank of the job to another.
	// Both are [File] if the other end is a file. They stand in for those of the call's steps.
	Access func(_ Span, from, to, bytes int)
	// Complete comes when a call completes a request that is no plain send or receive.
	Complete func(_ Span, started site.Call)
	// Free says that a communicator will have no more collectives.
	Free func(context uint64)
	// Exit ends a call that returns err. One that panics has no Exit.
	Exit func(_ Span, call site.Call, err error)
	// Choose picks one of n outcomes that are all allowed: the sender that a wildcard matches, or the request
	// that WaitAny completes. It alone is called with the engine locked. Without it the first is taken.
	Choose func(n int) int
}

// File is both ends of an access to a file.
const File = -1

// A Span stands for one call. What it means is up to the hooks.
type Span uint64

// A Message is one that a call sends or receives.
type Message struct {
	Context uint64 // the communicator, which has this number on all its ranks
	Peer    int    // a rank of the job
	Tag     int
	Bytes   int
	Word    uint64 // what the sender's Send hook returned
}

// A Collective is one that a call takes part in.
type Collective struct {
	Context           uint64
	Members           []int // the ranks of the job that take part, or nil if all do
	Tag               string
	Send, Recv        int // the bytes in this rank's buffers
	Step, Nonblocking bool
}
