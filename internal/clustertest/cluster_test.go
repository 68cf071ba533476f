//go:build integration && linux

package clustertest

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

var haloArgs = []string{"-n", "64", "-steps", "10"} // faces too long to be sent at once

// haloResult returns what the halo example prints on one rank.
func haloResult(t *testing.T) string {
	out, err := exec.Command(hydra.program("halo"), haloArgs...).Output()
	if err != nil || !strings.Contains(string(out), "checksum") {
		t.Fatalf("halo on one rank: %v\n%s", err, out)
	}
	return string(out)
}

func TestEveryLauncherAndLibrary(t *testing.T) {
	all := slices.Clone(launchers)
	for _, l := range launchers {
		all = append(all, l.over("native"))
	}
	each(t, append(all, hydraAcross.over("shm,native")), testJobs)
}

// testJobs runs a job that succeeds, and one for each way to fail.
func testJobs(t *testing.T, s *site, l launcher) {
	job := l.program("job")
	s.step("halo", func(t *testing.T, s *site) {
		s.launch(l, append([]string{l.program("halo")}, haloArgs...)...).wantOutput(haloResult(t))
	})
	s.step("mismatch", func(t *testing.T, s *site) {
		p := s.launch(l, job, "mismatch")
		p.wantFailure(`BarrierTag\("step"\) at \S*main.go:\d+`, `BarrierTag\("output"\) at \S*main.go:\d+`)
		// On a busy machine a rank may run out of patience, but not all do.
		if n := strings.Count(p.String(), "aborted the job"); n == 0 || n == 4 {
			t.Errorf("%d ranks reported, want one:\n%s", n, p)
		}
	})
	s.step("deadlock", func(t *testing.T, s *site) {
		s.launch(l, "MPIVET_DEADLOCK_DELAY=200ms", job, "deadlock").wantFailure(`deadlock`, `ranks 0-3: Recv.* at \S*main.go:\d+`)
	})
	s.step("abort", func(t *testing.T, s *site) {
		p := s.launch(l, job, "abort")
		if p.wantFailure(`rank 2 aborted the job`); p.wait() != 42 {
			t.Errorf("exit code %d, want that of Abort:\n%s", p.wait(), p)
		}
		s.wantGone(p.pids())
	})
	s.step("kill", func(t *testing.T, s *site) {
		p := s.launch(l, job, "busy")
		pids := p.pids()
		s.run("alpha", "sh", "-c", "kill -KILL "+pids[2])
		p.wantFailure(`rank 2\b|task 2: Killed`)
		s.wantGone(pids)
	})
}

func TestTransportsByHost(t *testing.T) {
	each(t, []launcher{hydraAcross}, func(t *testing.T, s *site, l launcher) {
		for _, c := range []struct{ setting, subnet string }{{"data", "10.77.1."}, {"10.77.0.0/24", "10.77.0."}, {"^mgmt", "10.77.1."}} {
			p := s.launch(l, "MPIVET_TCP_INTERFACE="+c.setting, l.program("job"), "idle")
			pids := p.pids()
			ranks := map[string]bool{}
			for line := range strings.Lines(s.run("alpha", "ss", "--tcp", "--numeric", "--processes")) {
				if pid := regexp.MustCompile(`"job",pid=(\d+)`).FindStringSubmatch(line); pid != nil {
					// Ranks of one host use shm, so every connection leads to the other.
					if ranks[pid[1]] = true; !strings.HasPrefix(strings.Fields(line)[4], c.subnet+"2:") {
						t.Errorf("%s: a rank has the connection %s", c.setting, line)
					}
				}
			}
			if len(ranks) != 2 {
				t.Errorf("%s: %d ranks of alpha have connections, want 2", c.setting, len(ranks))
			}
			s.run("alpha", "sh", "-c", "kill -KILL "+pids[0])
			p.wantFailure()
		}
	})
}

func TestCutLink(t *testing.T) {
	for name, c := range map[string]struct {
		act   string
		links []string
		over  []launcher
	}{
		"busy": {"busy", []string{"data"}, []launcher{hydraAcross, openMPIAcross, hydraAcross.over("native"), openMPIAcross.over("native")}},
		"idle": {"idle", []string{"data"}, []launcher{hydraAcross}},
		"all":  {"busy", []string{"data", "mgmt"}, []launcher{hydraAcross, openMPIAcross}},
	} {
		t.Run(name, func(t *testing.T) {
			each(t, c.over, func(t *testing.T, s *site, l launcher) {
				p := s.launch(l, "MPIVET_TCP_INTERFACE=data", "MPIVET_TCP_TIMEOUT=3s", l.program("job"), c.act)
				pids := p.pids()
				for _, link := range c.links {
					s.run("beta", "ip", "link", "set", "dev", link, "down")
				}
				s.wantGone(pids)
				const report = `rank \d: its host has not answered at 10\.77\.1\.[12] for 3s`
				if l.name == openMPIAcross.name && slices.Contains(c.links, "mgmt") {
					p.await(report) // mpirun itself waits for its lost daemon
				} else {
					p.wantFailure(report)
				}
			})
		})
	}
}

func TestAbsentRankIsNamed(t *testing.T) {
	each(t, []launcher{hydra, openMPI, slurmPMI}, func(t *testing.T, s *site, l launcher) {
		want := `ranks? .*2.* never joined`
		if l.name == slurmPMI.name {
			want = `some ranks never joined`
		}
		s.launch(l, "MPIVET_INIT_TIMEOUT=2s", l.program("job"), "absent").wantFailure(want)
	})
}

func TestLauncherThatCannotBeSpokenTo(t *testing.T) {
	plain := launcher{"slurm-none", "static", strings.Fields("srun -n 4"), nil}
	each(t, []launcher{openMPI, slurmPMIx, plain}, func(t *testing.T, s *site, l launcher) {
		advice := `import _ "github.com/mpivet/mpivet/runtime/native"`
		if l.name == plain.name {
			advice = "use srun --mpi=pmi2"
		}
		p := s.launch(l, hydra.program("job"), "count")
		if p.wantFailure(advice); strings.Contains(p.String(), "ranks: 1") {
			t.Errorf("it ran as jobs of one rank:\n%s", p)
		}
		s.launch(l, "MPIVET_LAUNCHER=none", hydra.program("job"), "count").wantOutput(strings.Repeat("ranks: 1\n", 4))
	})
}

func TestBatchScript(t *testing.T) {
	each(t, []launcher{slurmPMI}, func(t *testing.T, s *site, l launcher) {
		s.run("alpha", slices.Concat([]string{"sbatch", "--output=/run/out", script("batch.sh"), l.program("halo")}, haloArgs)...)
		s.run("alpha", "sh", "-c", `while [ -n "$(squeue --noheader)" ]; do sleep 0.1; done`)
		s.start("alpha", "cat", "/run/out").wantOutput(haloResult(t))
	})
}

func TestSignalsSurviveTheLibraries(t *testing.T) {
	each(t, []launcher{hydra.over("native"), openMPI.over("native")}, func(t *testing.T, s *site, l launcher) {
		s.launch(l, l.program("job"), "signals").wantOutput(strings.Repeat("recovered: true\n", 4))
	})
}

func TestNativeWithoutItsImport(t *testing.T) {
	each(t, []launcher{hydra.over("native")}, func(t *testing.T, s *site, l launcher) {
		s.launch(l, hydra.program("job"), "count").wantFailure(`for native, add import _`)
	})
}

func TestPreloadedAllocator(t *testing.T) {
	each(t, []launcher{openMPI, openMPI.over("native")}, func(t *testing.T, s *site, l launcher) {
		s.launch(l, "LD_PRELOAD=libjemalloc.so.2", l.program("job"), "count").wantOutput("ranks: 4\n")
	})
}

// sharedLibrary compiles a file of testdata.
func sharedLibrary(t *testing.T, compiler, source string, flags ...string) string {
	library := filepath.Join(t.TempDir(), "lib"+strings.TrimSuffix(filepath.Base(source), ".c")+".so")
	args := append([]string{"-shared", "-fPIC", "-o", library, script(source)}, flags...)
	if out, err := exec.Command(testenv.Need(t, compiler), args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return library
}

func TestUnfitLibraries(t *testing.T) {
	funneled := sharedLibrary(t, "mpicc.mpich", "funneled.c")
	underHydra, underOpenMPI := hydra.over("native"), openMPI.over("native")
	cases := map[string]map[string]string{
		underHydra.name: {
			"/absent/libmpi.so": `can't load /absent/libmpi.so, which MPIVET_LIBMPI names`,
			"libm.so.6":         `libm.so.6 is not an MPI library`,
			"libmpi.so.40":      `libmpi.so.40 \(Open MPI\) does not match the launcher`,
			funneled:            `thread level of \S+ is too low`,
		},
		underOpenMPI.name: {"libmpich.so.12": `libmpich.so.12 \(MPICH\) does not match the launcher`},
	}
	each(t, []launcher{underHydra, underOpenMPI}, func(t *testing.T, s *site, l launcher) {
		for library, want := range cases[l.name] {
			s.launch(l, "MPIVET_LIBMPI="+library, l.program("job"), "count").wantFailure(want)
			s.launch(l, "MPIVET_LIBMPI="+library, "MPIVET_TRANSPORT=native,tcp", l.program("job"), "count").wantWarning(want)
		}
	})
}
