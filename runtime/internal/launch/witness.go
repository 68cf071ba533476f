package launch

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
)

// witnessScript waits for a line. If its input ends first, the rank has died.
const witnessScript = `read -r line && exit
echo "$1" >&2
sleep "$2"
printf %s "$3" >&3`

// startWitness starts a shell that outlives this rank, names it if it dies, and ends the job.
//
// Hydra kills all ranks the moment that a PMI socket closes, before any can say which peer it
// lost, and names only a process id. So the witness holds the socket too. Slurm has the opposite
// fault: by default it lets the other ranks go on. If the shell can't start, the job does without.
func startWitness(rank int, socket *os.File) (dismiss func()) {
	host, _ := os.Hostname()
	report := fmt.Sprintf("mpi: rank %d (process %d on %s) ended without calling Finalize", rank, os.Getpid(), host)
	request := "cmd=abort exitcode=1\n"
	if underHydra() {
		request = "" // it would replace the rank's own exit code
	}
	cmd := exec.Command("/bin/sh", "-c", witnessScript, "mpivet-witness", report, fmt.Sprint(OutputDelay.Seconds()), request)
	cmd.Stderr, cmd.ExtraFiles = os.Stderr, []*os.File{socket}
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return func() {}
	}
	return sync.OnceFunc(func() {
		fmt.Fprintln(input)
		cmd.Wait()
	})
}
