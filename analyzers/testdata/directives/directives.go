package directives

import (
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func Above(c *mpi.Comm) {
	if c.Rank() == 0 {
		//mpivet:ignore collective the others call it from another program
		c.Barrier()
	}
}

func Beside(c *mpi.Comm) {
	c.Send(1, 0, -1) //mpivet:ignore argument this tests the error
}

//mpivet:ignore buftype this tests the errors
func Whole(c *mpi.Comm) {
	c.Recv(1, 0, 0)
	c.Recv("", 0, 0)
}

func OtherCheck(c *mpi.Comm) {
	if c.Rank() == 0 {
		//mpivet:ignore deadlock it is not this check // want `^deadlock: unused //mpivet:ignore`
		c.Barrier() // want `^collective:`
	}
}

func HiddenByAnotherFault(c *mpi.Comm) {
	//mpivet:ignore deadlock no message is matched until the buffer is right
	c.Recv(1, 0, 0) // want `^buftype:`
}

// Only its importers can show what the directive is for.
func ForImporters(c *mpi.Comm, skip bool) {
	if !skip {
		//mpivet:ignore collective those who skip it call it later
		c.Barrier()
	}
}

func NoReason(c *mpi.Comm) {
	//mpivet:ignore buftype // want `^directive: .* gives no reason`
	c.Recv(1, 0, 0) // want `^buftype:`
}

func Malformed() {
	//mpivet:ignore // want `^directive: .* names no check`
	//mpivet:ignore colective misspelt // want `^directive: .* unknown check "colective"`
	//mpivet:ingore collective misspelt // want `^directive: unknown directive //mpivet:ingore`
	// mpivet: this is prose.
	println()
	//mpivet:uniform nothing follows // want `^directive: //mpivet:uniform is about no statement`
}

func SharedFile(c *mpi.Comm) {
	//mpivet:uniform all ranks share the file system
	_, err := os.Stat("checkpoint")
	if err == nil {
		c.Barrier()
	}
}

func SharedCondition(c *mpi.Comm) {
	if _, err := os.Stat("checkpoint"); err == nil { //mpivet:uniform
		c.Barrier()
	}
}

//mpivet:uniform all hosts are alike
func cores() int {
	entries, _ := os.ReadDir("/sys/devices/system/cpu")
	return len(entries)
}

func SharedFunction(c *mpi.Comm) {
	for range cores() {
		c.Barrier()
	}
}

func OnlyTheHead(c *mpi.Comm) {
	//mpivet:uniform
	if _, err := os.Stat("checkpoint"); err == nil {
		if c.Rank() == 0 {
			c.Barrier() // want `^collective:`
		}
	}
}
