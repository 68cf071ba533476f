package goroutines

import (
	"slices"
	"strings"
)

// runtimePath starts the import paths of the MPI runtime.
const runtimePath = "github.com/mpivet/mpivet/runtime/"

// servants are the packages, with those below them, whose goroutines and timers wake the program
// only for a message that is counted as in transit. Those of any other package count as the
// program's own, so a package that is missing here can hide a deadlock but never feign one.
var servants = []string{
	"os/signal", "runtime/pprof", "runtime/trace",
	runtimePath + "transport", runtimePath + "native",
	runtimePath + "internal/connect", runtimePath + "internal/engine", runtimePath + "internal/launch",
	runtimePath + "internal/timers", runtimePath + "internal/trace", runtimePath + "internal/watch",
}

func serves(function string) bool {
	pkg := packageOf(function)
	return !strings.HasSuffix(pkg, "_test") &&
		slices.ContainsFunc(servants, func(s string) bool { return pkg == s || strings.HasPrefix(pkg, s+"/") })
}

// starter returns the function that started the goroutine or, where
// a WaitGroup or a timer did that for it, the one that it was given to run.
func (g Goroutine) starter() string {
	function := g.Creator
	for _, f := range slices.Backward(g.Stack) {
		if pkg := packageOf(function); pkg != "sync" && pkg != "time" {
			break
		}
		function = f.Function
	}
	return function
}

func (g Goroutine) calls(function string) bool {
	return slices.ContainsFunc(g.Stack, func(f Frame) bool { return f.Function == function })
}

// receives reports whether the goroutine may be waiting to receive from a channel.
func (g Goroutine) receives() bool { return g.State == "chan receive" || g.State == "select" }

// onLock reports whether the goroutine waits for something of package sync.
func (g Goroutine) onLock() bool { return strings.HasPrefix(g.State, "sync.") }

// blocked reports whether the goroutine waits on a channel or a lock of the program's.
// Inside the runtime it may be waiting for a servant.
func (g Goroutine) blocked() bool {
	waits := g.receives() || g.onLock() || g.State == "chan send" || g.State == "coroutine" || g.State == forever
	return waits && !g.insideRuntime()
}

// computes reports whether the goroutine runs the program's code, in Go or in C.
func (g Goroutine) computes() bool {
	inC := g.State == "syscall" && len(g.Stack) > 0 && !waitingPackage(packageOf(g.Stack[0].Function))
	return (g.runs() || inC) && !g.insideRuntime()
}

func (g Goroutine) runs() bool {
	return g.State == "running" || g.State == "runnable" || g.State == "preempted" || strings.HasPrefix(g.State, "GC assist")
}

func (g Goroutine) insideRuntime() bool { return inRuntime(g.innermost(false).Function) }

// inRuntime reports whether a function is part of the MPI runtime, and not of its tests.
func inRuntime(function string) bool {
	pkg := packageOf(function)
	return strings.HasPrefix(pkg, runtimePath) && !strings.HasSuffix(pkg, "_test")
}

// waitingPackage reports whether a package makes goroutines wait on behalf of its callers.
func waitingPackage(pkg string) bool {
	return slices.Contains([]string{"runtime", "sync", "time", "syscall", "os", "net", "io", "bufio", "iter"}, pkg) ||
		strings.HasPrefix(pkg, "internal/") || strings.HasPrefix(pkg, "golang.org/x/sync/") || strings.HasPrefix(pkg, "golang.org/x/sys/")
}

// innermost returns the innermost frame outside the packages that make goroutines wait,
// and outside the MPI runtime too if users is set.
func (g Goroutine) innermost(users bool) Frame {
	for _, f := range g.Stack {
		if !waitingPackage(packageOf(f.Function)) && !(users && inRuntime(f.Function)) {
			return f
		}
	}
	return Frame{}
}

// String says what the goroutine is doing and where.
func (g Goroutine) String() string {
	if g.runs() {
		return g.doing("running")
	}
	return g.doing(g.State)
}

func (g Goroutine) doing(what string) string {
	if site := g.innermost(true).Site; site != "" {
		return what + " at " + site
	}
	return what
}
