// Package value is what replay computes with.
//
// Rank, size and whatever follows from them and from constants are concrete.
// Everything else is an unknown with an identity: a hash of how it was computed.
// Two processes hold the same value exactly when the identities agree, so
// uniformity needs no analysis of its own, and is as fine as memory is: a field,
// an element, a value that came in a message.
package value
