// Package model does what the runtime would do, for the interpreter: it matches
// messages and collectives, completes requests, and refuses bad calls. Sends wait
// for their receives and collectives synchronize, as in strict mode.
//
// It judges nothing. Checks learn what happens as an [Observer].
package model
