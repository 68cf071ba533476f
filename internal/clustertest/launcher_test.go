//go:build integration && linux

package clustertest

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

// programs holds halo and job twice: as they are in static/, and with runtime/native imported in native/.
var programs string

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "clustertest"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(programs)
	packages := []string{filepath.Join(testenv.Root(), "examples", "halo"), script("job")}
	added := map[string]string{
		filepath.Join(packages[0], "native.go"): script("native.go"),
		filepath.Join(packages[1], "native.go"): script("job_native.go"),
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": added})
	if err := os.WriteFile(filepath.Join(programs, "overlay"), overlay, 0o666); err != nil {
		log.Panic(err)
	}
	for _, flags := range [][]string{{"-o", "static/"}, {"-o", "native/", "-overlay", filepath.Join(programs, "overlay")}} {
		flags[1] = programs + "/" + flags[1]
		build := exec.Command("go", slices.Concat([]string{"build", "-buildvcs=false"}, flags, packages)...)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := build.CombinedOutput(); err != nil {
			log.Panicf("%v\n%s", err, out)
		}
	}
	m.Run()
}

// A launcher starts four ranks.
type launcher struct {
	name    string
	build   string // the folder of programs that it can start
	command []string
	env     []string // for every rank
}

var (
	hydra   = launcher{"hydra", "static", strings.Fields("mpiexec.mpich -n 4"), nil}
	openMPI = launcher{"openmpi", "native", strings.Fields("mpirun.openmpi --oversubscribe -n 4"), nil}

	slurmPMI  = launcher{"slurm-pmi2", "static", strings.Fields("srun --mpi=pmi2 -n 4"), nil}
	slurmPMIx = launcher{"slurm-pmix", "native", strings.Fields("srun --mpi=pmix -n 4"), nil}

	hydraAcross = launcher{"hydra-two-hosts", "static", slices.Concat(hydra.command,
		[]string{"-hosts", "alpha:2,beta:2", "-launcher", "ssh", "-launcher-exec", script("ssh.sh")}), nil}
	// Two daemons on one kernel can crash over the topology that rtc/hwloc shares.
	openMPIAcross = launcher{"openmpi-two-hosts", "native", slices.Concat(openMPI.command,
		[]string{"-H", "alpha:2,beta:2", "--mca", "plm_rsh_agent", script("ssh.sh")},
		strings.Fields("--mca oob_tcp_if_include mgmt --mca rtc ^hwloc")), nil}

	launchers = []launcher{hydra, openMPI, slurmPMI, slurmPMIx, hydraAcross, openMPIAcross}
)

// over returns the launcher with transports that include native. The libraries are told to use the data network.
func (l launcher) over(transports string) launcher {
	return launcher{l.name + "+" + transports, "native", l.command, []string{
		"MPIVET_TRANSPORT=" + transports, "UCX_NET_DEVICES=data", "OMPI_MCA_btl_tcp_if_include=data",
	}}
}

// with returns the launcher with more variables for its ranks.
func (l launcher) with(name string, env ...string) launcher {
	return launcher{l.name + "+" + name, l.build, l.command, append(env, l.env...)}
}

// program returns the path of halo or job.
func (l launcher) program(name string) string { return filepath.Join(programs, l.build, name) }

// each runs test for each launcher, in a site of its own.
func each(t *testing.T, launchers []launcher, test func(*testing.T, *site, launcher)) {
	t.Parallel()
	for _, l := range launchers {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			testenv.Need(t, l.command[0])
			s := newSite(t)
			if l.command[0] == "srun" {
				for _, daemon := range []string{"munged", "slurmctld", "slurmd"} {
					testenv.Need(t, daemon)
				}
				s.run("alpha", "sh", script("slurm.sh"))
			}
			test(t, s, l)
		})
	}
}

// launch starts a job. Its command may begin with NAME=VALUE words, which reach every rank.
func (s *site) launch(l launcher, command ...string) *process {
	s.t.Helper()
	return s.start("alpha", slices.Concat(l.command, []string{"env"}, l.env, command)...)
}

// step runs a subtest on the same site.
func (s *site) step(name string, test func(*testing.T, *site)) {
	s.t.Run(name, func(t *testing.T) { test(t, &site{t, s.init}) })
}
