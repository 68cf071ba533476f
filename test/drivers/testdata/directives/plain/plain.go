// Package plain doesn't use the runtime, and its comments are checked all the same.
package plain

var Limit = 1 //mpivet:ignore nosuchcheck a reason
