package launch

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/internal/control"
	"github.com/mpivet/mpivet/internal/settings"
)

const (
	importNative = `add import _ "github.com/mpivet/mpivet/runtime/native" to the program, which speaks PMIx`
	usePMI       = "start it with mpigo, MPICH's mpiexec or srun --mpi=pmi2, or have the launcher offer PMI-1 on PMI_FD or PMIx"
)

// strangers are launchers that Join can't talk to, the more specific ones first.
var strangers = []struct {
	sign   string // a variable that only this launcher's processes have
	size   string // the variable that holds the number of processes, if there is one
	name   string
	advice string
}{
	{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "Open MPI's mpirun",
		importNative + " (Open MPI 4 or later), or start it with mpigo or MPICH's mpiexec"},
	{"PMIX_RANK", "", "a PMIx launcher", importNative + ", or under Slurm use srun --mpi=pmi2"},
	{"PMI_PORT", "", "a launcher that offers PMI on a port", "drop mpiexec's -pmi-port option"},
	{"PALS_RANKID", "", "HPE PALS", usePMI},
	{"ALPS_APP_PE", "", "Cray's aprun", usePMI},
	{"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "MVAPICH's mpirun_rsh", usePMI},
	{"JSM_NAMESPACE_SIZE", "JSM_NAMESPACE_SIZE", "IBM's jsrun", usePMI},
	{"MP_CHILD", "MP_PROCS", "IBM's poe", usePMI},
	{"PMI_RANK", "PMI_SIZE", "a PMI launcher that set no PMI_FD", usePMI},
	{"PMI_SIZE", "PMI_SIZE", "a PMI launcher that set no PMI_FD", usePMI},
	{"FLUX_TASK_RANK", "FLUX_JOB_SIZE", "Flux without PMI", "use flux run -o pmi=simple"},
	// A batch script has SLURM_NTASKS too, but only srun's tasks belong to a step.
	{"SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS", "srun without PMI", "use srun --mpi=pmi2"},
}

// recognise returns the way to join the launcher that set the variables, or nil if none did.
// Launchers nest, as mpigo or mpiexec inside a Slurm step, so it tries the innermost first.
func recognise(getenv func(string) string) (func(context.Context) (*Job, error), error) {
	switch choice := getenv(settings.Launcher.Name); {
	case choice != "" && choice != NoLauncher:
		return nil, fmt.Errorf("%s=%q: the only valid value is %q", settings.Launcher.Name, choice, NoLauncher)
	case getenv(control.PipesVar) != "":
		return joinMpigo, nil
	case choice == NoLauncher:
		return nil, nil
	case getenv("PMI_FD") != "" && getenv("OMPI_COMM_WORLD_SIZE") == "":
		return joinPMI, nil
	case getenv("PMIX_RANK") != "" && library != nil:
		return joinPMIx, nil
	}
	for _, s := range strangers {
		if getenv(s.sign) == "" {
			continue
		}
		if getenv(s.size) == "1" {
			break
		}
		return nil, fmt.Errorf("this program was started by %s (%s is set) and can't talk to it, so every process "+
			"would run as a job of its own; %s. If separate jobs of one rank are what you want, set %s=%s",
			s.name, s.sign, s.advice, settings.Launcher.Name, NoLauncher)
	}
	return nil, nil
}

func joinPMIx(ctx context.Context) (*Job, error) {
	var c Client
	err := Await(ctx, func() (err error) {
		c, err = library.ConnectPMIx()
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("greeting the launcher through PMIx: %w", err)
	}
	return survey(ctx, c, hostIdentity(), ownCores())
}

// rankAndSize reads a launcher's two variables.
func rankAndSize(rankVar, sizeVar string) (rank, size int, err error) {
	rank, rankErr := strconv.Atoi(os.Getenv(rankVar))
	size, sizeErr := strconv.Atoi(os.Getenv(sizeVar))
	if rankErr != nil || sizeErr != nil || rank < 0 || rank >= size {
		return 0, 0, fmt.Errorf("the launcher's %s=%q and %s=%q are not a rank and a size",
			rankVar, os.Getenv(rankVar), sizeVar, os.Getenv(sizeVar))
	}
	return rank, size, nil
}
