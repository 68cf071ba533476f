// Package scriptline has a root that broadcasts the length of each line and then its bytes,
// so every rank runs the same commands.
package scriptline

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type Interp struct {
	c      *mpi.Comm
	sc     *bufio.Scanner
	energy float64
}

func (in *Interp) line() (string, error) {
	n := -1
	var buf []byte
	if in.c.Rank() == 0 && in.sc.Scan() {
		buf = in.sc.Bytes()
		n = len(buf)
	}
	if err := in.c.Bcast(&n, 0); err != nil {
		return "", err
	}
	if n < 0 {
		return "", io.EOF
	}
	if in.c.Rank() != 0 {
		buf = make([]byte, n)
	}
	if err := in.c.Bcast(buf, 0); err != nil {
		return "", err
	}
	return string(buf), nil
}

func (in *Interp) Run() error {
	for {
		line, err := in.line()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		if err := in.exec(words[0]); err != nil {
			return err
		}
	}
}

func (in *Interp) exec(cmd string) error {
	switch cmd {
	case "run":
		in.energy += float64(in.c.Rank())
	case "thermo":
		total, err := mpi.AllreduceValue(in.c, in.energy, mpi.Sum)
		if err != nil {
			return err
		}
		if in.c.Rank() == 0 {
			fmt.Println(total)
		}
	}
	return nil
}

// New reads r on rank 0 only.
func New(c *mpi.Comm, r io.Reader) *Interp {
	return &Interp{c: c, sc: bufio.NewScanner(r)}
}
