// Package mpigo is the one-host launcher.
//
// One goroutine owns all of a job's state. It takes events from each rank's control pipe
// (see package control), from the ranks' exits, from signals and from timers. Output flows
// through other goroutines, so a reader that stalls never delays the end of a failed job.
//
// All processes that mpigo starts belong to a group that dies with it: a process group
// with a guard process on Unix, and a job object on Windows.
package mpigo

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"time"

	"github.com/mpivet/mpivet/internal/version"
)

// Exit codes of mpigo's own. The last two are those of timeout(1) and the shell.
const (
	exitFailure   = 1
	exitUsage     = 2
	exitTimeout   = 124
	exitNoProgram = 127
)

// maxRanks stops a slip of the finger from exhausting the machine's processes.
const maxRanks = 4096

const usage = `usage: mpigo -n N [flags] PROGRAM [ARGS...]
       mpigo -report TRACE

Mpigo runs PROGRAM as N ranks on this machine. PROGRAM is a binary, or a main
package or .go files that mpigo builds first. Rank 0 gets standard input.
SIGQUIT (Ctrl-\) shows what each rank is waiting for. SIGTERM, SIGINT, SIGUSR1
and SIGUSR2 are passed on to every rank.

` + beyondOneHost + `

Flags:
`

const beyondOneHost = `For several hosts, build the program and start it with srun --mpi=pmi2, MPICH's
mpiexec or Open MPI's mpirun: https://github.com/mpivet/mpivet/blob/main/docs/clusters.md`

type options struct {
	ranks               int
	timeout             time.Duration
	grace               time.Duration
	graceGiven          bool
	prefix, bind        bool
	debug               *int     // the rank to debug
	build               []string // flags of go build
	info, json, version bool
	tracing
	command []string
}

func newFlags(o *options) *flag.FlagSet {
	flags := flag.NewFlagSet("mpigo", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&o.ranks, "n", 0, "start `N` ranks")
	flags.IntVar(&o.ranks, "np", 0, "the same as -n `N`")
	flags.DurationVar(&o.timeout, "timeout", 0, "after this `duration` (such as 90s), show what the ranks are doing and end the job")
	flags.BoolVar(&o.prefix, "prefix", false, "start each line of output with its rank, as in [3]")
	flags.DurationVar(&o.grace, "grace", defaultGrace, "after SIGTERM or SIGINT, give the ranks this `duration` to end before they are killed")
	flags.BoolVar(&o.bind, "bind", false, "pin each rank to cores of its own")
	flags.Func("debug", "build without optimisation, and start this `rank` under delve", func(text string) error {
		rank, err := strconv.Atoi(text)
		o.debug = &rank
		return errors.Unwrap(err)
	})
	o.tracing.addFlags(flags)
	flags.BoolVar(&o.info, "info", false, "show the version, components and settings")
	flags.BoolVar(&o.json, "json", false, "with -info, write JSON")
	flags.BoolVar(&o.version, "version", false, "show the version")
	return flags
}

func parse(args []string) (*options, error) {
	o := new(options)
	flags := newFlags(o)
	// Other launchers' ways to name hosts get an answer, but no place in the help.
	var hostFlag string
	for _, name := range []string{"H", "host", "hosts", "hostfile", "machinefile", "f", "N", "nodes"} {
		flags.Func(name, "", func(string) error { hostFlag = name; return nil })
	}
	addBuildFlags(flags, o)
	err := flags.Parse(args)
	flags.Visit(func(f *flag.Flag) { o.graceGiven = o.graceGiven || f.Name == "grace" })
	o.command = flags.Args()
	switch {
	case hostFlag != "":
		return nil, fmt.Errorf("there is no -%s: mpigo runs ranks on this host only.\n%s", hostFlag, beyondOneHost)
	case err != nil:
		return nil, err
	case o.json && !o.info:
		return nil, errors.New("-json goes with -info")
	case o.info || o.version, o.report != "" && len(o.command) == 0 && o.trace == "":
		return o, nil
	case len(o.command) == 0:
		return nil, errors.New("no program to run")
	case o.ranks < 1 || o.ranks > maxRanks:
		return nil, fmt.Errorf("give the number of ranks, from 1 to %d, with -n before the program", maxRanks)
	case o.timeout < 0:
		return nil, errors.New("-timeout is negative")
	case o.grace < 0:
		return nil, errors.New("-grace is negative")
	case o.debug != nil && (*o.debug < 0 || *o.debug >= o.ranks):
		return nil, fmt.Errorf("-debug %d: the ranks are 0 to %d", *o.debug, o.ranks-1)
	}
	return o, nil
}

// Main runs the command and returns its exit code.
func Main(args []string) int {
	serveAsGuard(args)
	o, err := parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Print(usage)
		flags := newFlags(new(options))
		flags.SetOutput(os.Stdout)
		flags.PrintDefaults()
		fmt.Print(buildFlagsHelp())
		return 0
	case err != nil:
		return complain(exitUsage, fmt.Errorf("%w\nusage: mpigo -n N [flags] PROGRAM [ARGS...]; mpigo -h says more", err))
	case o.version:
		fmt.Println("mpigo", version.String())
		return 0
	case o.info:
		if err := writeInfo(os.Stdout, o.json); err != nil {
			return complain(exitFailure, err)
		}
		return 0
	case len(o.command) == 0:
		return o.writeReport()
	}
	return run(o)
}

func complain(code int, err error) int {
	fmt.Fprintln(os.Stderr, "mpigo:", err)
	return code
}

func run(o *options) int {
	p, err := findProgram(o)
	if err != nil {
		return complain(exitNoProgram, err)
	}
	if err := o.tracing.prepare(); err != nil {
		return complain(exitUsage, err)
	}
	var d *debugger
	if o.debug != nil {
		if d, err = findDebugger(*o.debug); err != nil {
			return complain(exitNoProgram, err)
		}
	}
	signals := make(chan os.Signal, 8)
	for _, sig := range handledSignals {
		if sig != hangup || !signal.Ignored(sig) { // respect nohup
			signal.Notify(signals, sig)
		}
	}
	var scratch string
	if p.sources != nil {
		if scratch, err = os.MkdirTemp("", "mpigo-"); err != nil {
			return complain(exitFailure, err)
		}
		defer os.RemoveAll(scratch)
	}
	g, err := newGroup(scratch)
	if err != nil {
		return complain(exitFailure, err)
	}
	defer g.close()
	if p.sources != nil {
		if code, err := p.build(o, g, scratch, signals); err != nil {
			return complain(code, err)
		}
	}
	code := newJob(o, p, g, d).run(signals)
	signal.Stop(signals)
	return cmp.Or(code, o.writeReport())
}
