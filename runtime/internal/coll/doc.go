// Package coll runs collectives over point-to-point messages.
//
// # The handshake
//
// Every collective starts with a handshake: an allreduce of the call's
// signature along a pattern that is fixed for the communicator. The pattern
// does not depend on the call, so ranks that disagree about anything still talk
// to the same peers, and all of them learn of it. They then exchange
// descriptions and return one report. The communicator stays usable, and no
// rank has touched a buffer.
//
// A barrier is the handshake alone, and small payloads ride on it, so in the
// calls where latency counts the check costs no message. Larger payloads move
// afterwards, by an algorithm that all ranks choose alike because they are now
// known to agree. The price is that a collective synchronizes. Only a loop of
// short broadcasts does without, once it has become a [streak].
//
// # Order
//
// A [Group] runs its calls one at a time, in the order in which they started.
// Nonblocking ones queue for a worker goroutine, or if short are run by their Wait.
// Messages between two ranks are
// therefore received in the order sent and need no sequence numbers. As those
// collectives synchronize, a later one could not have finished first anyway.
//
// # Interruption
//
// A rank whose context ends leaves its peers in the middle of a pattern. It
// tells them so with a last message, which each passes on as it fails in turn.
// It drops whatever they still send, and the Group refuses further calls.
package coll
