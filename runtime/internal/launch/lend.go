package launch

import (
	"bufio"
	"context"
	"io"
	"strings"
)

// LendPMI serves a library's own PMI-1 client on conn until conn ends. The job's launcher must be [PMI].
//
// A launcher expects one greeting and one farewell from each process, and Slurm fails the job on
// a second. So LendPMI answers those two itself, and passes the rest on between the job's own requests.
func (j *Job) LendPMI(conn io.ReadWriteCloser) {
	defer conn.Close()
	c := j.client.(*pmiClient)
	for requests := bufio.NewScanner(conn); requests.Scan(); {
		var answer string
		var err error
		switch command, _, _ := strings.Cut(requests.Text(), " "); command {
		case "cmd=init":
			answer = "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n"
		case "cmd=finalize":
			answer = "cmd=finalize_ack\n"
		default:
			answer, err = c.exchange(context.Background(), requests.Text())
		}
		if err != nil {
			return
		}
		io.WriteString(conn, answer)
	}
}
