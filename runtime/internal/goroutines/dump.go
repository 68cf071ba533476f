// Package goroutines tells whether a program's own goroutines can still make progress without
// a message from another rank.
//
// It applies the rule of Go's own deadlock detector to them alone. A goroutine that waits on a
// channel or a lock is woken only by one that runs, by a timer, by a signal that is relayed to a
// channel, or by a thread of C that calls Go. If there is none of those, nothing will wake it.
// A dump of all stacks shows the first. It stops the world, so of goroutines that hand work to one
// another, one always shows as runnable. Package timers shows the second.
//
// Whatever this package does not recognise counts as able to make progress.
package goroutines

import (
	"path"
	"runtime"
	"strconv"
	"strings"
)

// An ID is a goroutine's number. No goroutine has the number 0.
type ID uint64

// A Goroutine is one entry of a dump.
type Goroutine struct {
	ID      ID
	State   string  // such as "running" or "chan receive"
	Stack   []Frame // innermost first
	Creator string  // the function that started it, if any
	Parent  ID      // the goroutine that started it, if any
}

// A Frame is one call on a stack.
type Frame struct {
	Function string // with its package's import path
	Site     string // such as "main.go:31"
}

// All returns the goroutines of this process, the caller's first.
func All() []Goroutine {
	const typicalStack = 2 << 10
	for size := (runtime.NumGoroutine() + 8) * typicalStack; ; size *= 4 {
		buf := make([]byte, size)
		if n := runtime.Stack(buf, true); n < size {
			return parse(string(buf[:n]))
		}
	}
}

// Self returns the calling goroutine's number.
func Self() ID {
	var buf [64]byte
	g, _ := parseHeader(string(buf[:runtime.Stack(buf[:], false)]))
	return g.ID
}

func parse(dump string) []Goroutine {
	var all []Goroutine
	for entry := range strings.SplitSeq(dump, "\n\n") {
		header, body, _ := strings.Cut(entry, "\n")
		if g, ok := parseHeader(header); ok {
			g.parseStack(body)
			all = append(all, g)
		}
	}
	return all
}

// forever is the state of a goroutine in an empty select or on a nil channel.
const forever = "blocked for ever"

// parseHeader reads a line such as "goroutine 7 [chan receive, 2 minutes]:".
func parseHeader(line string) (Goroutine, bool) {
	rest, ok := strings.CutPrefix(line, "goroutine ")
	number, _, _ := strings.Cut(rest, " ")
	id, err := strconv.ParseUint(number, 10, 64)
	_, state, _ := strings.Cut(rest, "[")
	endless := strings.Contains(state, " (no cases)") || strings.Contains(state, " (nil chan)")
	for _, end := range []string{"]", ",", " (", " labels:"} {
		state, _, _ = strings.Cut(state, end)
	}
	if endless {
		state = forever
	}
	return Goroutine{ID: ID(id), State: state}, ok && err == nil
}

func (g *Goroutine) parseStack(body string) {
	for line := range strings.SplitSeq(body, "\n") {
		if creator, ok := strings.CutPrefix(line, "created by "); ok {
			function, parent, _ := strings.Cut(creator, " in goroutine ")
			id, _ := strconv.ParseUint(parent, 10, 64) // absent for a timer's function
			g.Creator, g.Parent = function, ID(id)
			return
		}
		if site, ok := strings.CutPrefix(line, "\t"); ok && len(g.Stack) > 0 {
			site, _, _ = strings.Cut(site, " +0x")
			g.Stack[len(g.Stack)-1].Site = path.Base(site)
		} else if arguments := strings.LastIndexByte(line, '('); arguments > 0 {
			g.Stack = append(g.Stack, Frame{Function: line[:arguments]})
		}
	}
}

// packageOf returns the import path in a function's full name.
func packageOf(function string) string {
	name := strings.LastIndexByte(function, '/') + 1
	last, _, _ := strings.Cut(function[name:], ".")
	return function[:name] + last
}
