package launch

import (
	"fmt"
	"io"
	"os"
	"os/exec"
)

// witnessScript reads an exit code from the rank, which is 0 once it has finalized. If its
// input ends with none, the rank has died. It outlasts the signals that warn a job of its end.
const witnessScript = `trap '' HUP INT TERM USR1 USR2
if read -r code; then
	[ "$code" = 0 ] && exit
	while read -r _; do :; done
	sleep "$4"
else
	echo "$1" >&2
	sleep "$2"
	code=$3
fi
[ -z "$code" ] || echo "cmd=abort exitcode=$code" >&3`

// A witness is a shell that outlives its rank, and then has a PMI-1 launcher end the job.
//
// Hydra kills all ranks the moment that a PMI socket closes, before any can say which peer it
// lost, and names only a process id. So the witness holds the socket too. Slurm lets the other
// ranks go on until it gets an abort, and ignores the code in that: srun exits with the ranks'
// code only if all had exited before. See [Job.FollowAbort].
type witness struct {
	cmd   *exec.Cmd
	input io.Writer
}

// startWitness returns nil if there is no shell, as in a bare container.
func startWitness(rank int, socket *os.File) *witness {
	host, _ := os.Hostname()
	report := fmt.Sprintf("mpi: rank %d (process %d on %s) ended without calling Finalize", rank, os.Getpid(), host)
	code, othersExit := "1", AbortPatience
	if underHydra() {
		code, othersExit = "", 0 // an abort would replace the rank's own exit code
	}
	cmd := exec.Command("/bin/sh", "-c", witnessScript, "mpivet-witness", report,
		fmt.Sprint(OutputDelay.Seconds()), code, fmt.Sprint(othersExit.Seconds()))
	cmd.Stderr, cmd.ExtraFiles = os.Stderr, []*os.File{socket}
	input, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	return &witness{cmd, input}
}

// abortAfterExit reports whether the witness will abort the job once this process has exited.
func (w *witness) abortAfterExit(code int) bool {
	if w == nil {
		return false
	}
	_, err := fmt.Fprintln(w.input, code)
	return err == nil
}

func (w *witness) dismiss() {
	if w != nil {
		fmt.Fprintln(w.input, 0)
		w.cmd.Wait()
	}
}
