//go:build linux

package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mpivet/mpivet/bench/internal/harness"
)

//go:embed c
var sources embed.FS

// A run is one contestant's command, in the folder where the programs were built.
type run struct{ contestant, command string }

const (
	mpirun = "mpirun.openmpi "
	// crowd tells Open MPI that it has only two cores, so that it yields them.
	crowd   = "--host localhost:2 --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 "
	mpiexec = "mpiexec.mpich -hosts 127.0.0.1 "
)

var setups = map[string][]run{
	"shm": {
		{openMPI, mpirun + "-n 2 ./peer.openmpi"},
		{ours, "./mpigo -n 2 ./twin"},
		{mpich, mpiexec + "-n 2 ./peer.mpich"},
		{memcpy, "./memcpy"},
	},
	"patterns": {
		{openMPI, mpirun + "-n 2 ./peer.openmpi patterns"},
		{ours, "./mpigo -n 2 ./twin patterns"},
		{mpich, mpiexec + "-n 2 ./peer.mpich patterns"},
	},
	"crowded": {
		{openMPI, mpirun + crowd + "-n 8 ./peer.openmpi"},
		{ours, "./mpigo -n 8 ./twin"},
		{mpich, mpiexec + "-n 8 ./peer.mpich"},
	},
	"tcp": {
		{openMPI, mpirun + "--mca pml ob1 --mca btl self,tcp -n 2 ./peer.openmpi pingpong"},
		{ours, "MPIVET_TRANSPORT=tcp ./mpigo -n 2 ./twin pingpong"},
		{mpich, "UCX_TLS=self,tcp UCX_NET_DEVICES=lo MPIR_CVAR_NOLOCAL=1 " + mpiexec + "-n 2 ./peer.mpich pingpong"},
	},
	"windows": {
		{openMPI, mpirun + "-n 2 ./peer.openmpi windows"},
		{ours, "./mpigo -n 2 ./twin windows"},
		{mpich, mpiexec + "-n 2 ./peer.mpich windows"},
	},
	"start": {
		{openMPI, mpirun + crowd + "-n 12 ./start.openmpi"},
		{ours, "./mpigo -n 12 ./twin -start"},
		{mpich, mpiexec + "-n 12 ./start.mpich"},
	},
}

// wallTime is the name of the row that holds the time of a whole command.
const wallTime = "wall time"

type bench struct {
	dir   string
	cores []string
	times map[series][]float64
	lines [distances][]float64 // in nanoseconds, for each run that counts
}

// prepare builds the programs and picks two cores.
func (b *bench) prepare() error {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	if allowed.Count() < 2 {
		return errors.New("the benchmark needs two cores")
	}
	for cpu := 0; len(b.cores) < 2; cpu++ {
		if allowed.IsSet(cpu) {
			b.cores = append(b.cores, fmt.Sprint(cpu))
		}
	}
	if err := os.CopyFS(b.dir, sources); err != nil {
		return err
	}
	for _, command := range []string{
		"mpicc.openmpi -O2 -o peer.openmpi c/peer.c", "mpicc.openmpi -O2 -o start.openmpi c/start.c",
		"mpicc.mpich -O2 -o peer.mpich c/peer.c", "mpicc.mpich -O2 -o start.mpich c/start.c",
		"cc -O2 -o memcpy c/memcpy.c", "cc -O2 -o line c/line.c",
	} {
		if _, err := b.execute(command); err != nil {
			return fmt.Errorf("%w\nthe peers come from Debian's mpich, libmpich-dev, openmpi-bin and libopenmpi-dev", err)
		}
	}
	return harness.RunAll([]string{"go", "build", "-o", b.dir, "./cmd/mpigo", "./bench/runtime/twin"})
}

// execute runs a command on the two cores, and returns the rows that it prints and its wall time.
func (b *bench) execute(command string) (map[string]float64, error) {
	start := time.Now()
	out, err := harness.RunIn(b.dir, append([]string{"taskset", "-c", strings.Join(b.cores, ","), "env"}, strings.Fields(command)...)...)
	if err != nil {
		return nil, err
	}
	times := map[string]float64{wallTime: time.Since(start).Seconds() * 1e6}
	for text := range strings.Lines(out) {
		var name, size string
		var microseconds float64
		if _, err := fmt.Sscan(text, &name, &size, &microseconds); err == nil {
			times[name+" "+size] = microseconds
		}
	}
	return times, nil
}

// measure records one turn of a run, unless the cores moved or did other work meanwhile.
func (b *bench) measure(setup string, r run) error {
	before, err := b.look()
	if err != nil {
		return err
	}
	times, err := b.execute(r.command)
	if err != nil {
		return err
	}
	after, err := b.look()
	d, allowed := distanceOf(before.line), 3*tick+after.at.Sub(before.at)/10
	if err != nil || d != distanceOf(after.line) || after.otherWork-before.otherWork > allowed {
		return err
	}
	b.lines[d] = append(b.lines[d], after.line)
	for name, microseconds := range times {
		s := series{setup, name, r.contestant, d}
		b.times[s] = append(b.times[s], microseconds)
	}
	return nil
}

// conditions are those of the two cores at some time.
type conditions struct {
	at        time.Time
	line      float64 // the nanoseconds that a cache line takes between them
	otherWork time.Duration
}

func (b *bench) look() (conditions, error) {
	times, err := b.execute("./line")
	if err != nil {
		return conditions{}, err
	}
	work, err := otherWork(b.cores)
	return conditions{time.Now(), times["line 64"] * 1000, work}, err
}
