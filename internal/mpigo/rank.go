package mpigo

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/mpivet/mpivet/internal/control"
	"github.com/mpivet/mpivet/internal/cores"
	"github.com/mpivet/mpivet/internal/settings"
	"golang.org/x/term"
)

// A rank is one process of the job. Once it is started, only the job's goroutine changes it.
type rank struct {
	number  int
	process *os.Process
	program int // the id of the process that joined, which may be a child of that
	replies *os.File
	outputs []*pipeReader
	stderr  *stream
	values  map[string][]byte

	joined, finalized, exited bool
	told                      bool // one of its calls has returned the job's failure
	fenced, waiting           bool // it has reached the current fence, and still wants the answer

	lost    *rank // the first peer that it saw vanish
	failure *failure
}

// An event is a message from a rank or, if state is set, the rank's exit.
type event struct {
	rank    *rank
	message control.Message
	state   *os.ProcessState
}

// send ignores errors: a rank that can't be told has exited, and that is an event of its own.
func (r *rank) send(m control.Message) {
	if !r.exited {
		control.Write(r.replies, m)
	}
}

// pipes makes a process's pipes and remembers the first error, and the ends that are the child's.
type pipes struct {
	childEnds []*os.File
	err       error
}

func (p *pipes) open(childReads bool) (child, parent *os.File) {
	if p.err != nil {
		return nil, nil
	}
	if parent, child, p.err = os.Pipe(); childReads {
		child, parent = parent, child
	}
	p.childEnds = append(p.childEnds, child)
	return child, parent
}

func (p *pipes) closeChildEnds() {
	for _, f := range p.childEnds {
		f.Close()
	}
}

// start starts the next rank and the goroutines that serve it.
func (j *job) start(number int) error {
	var p pipes
	defer p.closeChildEnds()
	cmd := exec.Command(j.program.binary, j.program.args...)
	if j.debugger.runs(number) {
		cmd = j.debugger.command(j.program)
	}
	var stdout, stderr *os.File
	cmd.Stdout, stdout = p.open(false)
	cmd.Stderr, stderr = p.open(false)
	childIn, replies := p.open(true)
	childOut, requests := p.open(false)
	// Ranks are not in the terminal's foreground group, so they can't read it themselves.
	interactive := number == 0 && term.IsTerminal(int(os.Stdin.Fd()))
	if interactive {
		cmd.Stdin, j.keyboard = p.open(true)
	} else if number == 0 {
		cmd.Stdin = os.Stdin
	}
	if p.err != nil {
		return p.err
	}
	in, out, err := passPipes(cmd, childIn, childOut)
	if err != nil {
		return err
	}
	cmd.Env = append(os.Environ(),
		fmt.Sprint(control.RankVar, "=", number),
		fmt.Sprint(control.SizeVar, "=", j.options.ranks),
		fmt.Sprintf(control.PipesVar+"="+control.PipesFormat, control.Version, in, out))
	if j.debugger != nil {
		cmd.Env = append(cmd.Env, settings.InitTimeout.Name+"=0")
	}
	if j.options.bind {
		err = cores.StartOn(cores.Share(j.cores, number, j.options.ranks), func() error { return j.group.start(cmd) })
	} else {
		err = j.group.start(cmd)
	}
	if err != nil {
		return err
	}

	r := &rank{number: number, process: cmd.Process, replies: replies, values: map[string][]byte{}}
	var prefix string
	if j.options.prefix {
		prefix = fmt.Sprintf("[%d] ", number)
	}
	r.stderr = &stream{sink: j.stderr, prefix: prefix, prompts: interactive, keeps: true}
	j.forward(r, stderr, r.stderr)
	j.forward(r, stdout, &stream{sink: j.stdout, prefix: prefix, prompts: interactive})
	j.ranks = append(j.ranks, r)
	j.running++
	go j.watch(r, cmd, &pipeReader{file: requests})
	return nil
}

func (j *job) forward(r *rank, from *os.File, to *stream) {
	reader := &pipeReader{file: from}
	r.outputs = append(r.outputs, reader)
	j.forwarding.Go(func() {
		if to != r.stderr && j.debugger.runs(r.number) {
			io.Copy(to, j.debugger.invite(reader, j.stderr))
		} else {
			io.Copy(to, reader)
		}
		to.flush()
	})
}

// watch turns a rank's messages and then its exit into events, in that order.
func (j *job) watch(r *rank, cmd *exec.Cmd, requests *pipeReader) {
	exited := make(chan struct{})
	go func() {
		cmd.Wait()
		requests.finish()
		close(exited)
	}()
	for in := bufio.NewReader(requests); ; {
		m, err := control.Read(in)
		if err != nil {
			break
		}
		j.events <- event{rank: r, message: m}
	}
	<-exited
	j.events <- event{rank: r, state: cmd.ProcessState}
}
