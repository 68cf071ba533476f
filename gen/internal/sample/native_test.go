//go:build integration && linux

package sample

import (
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
	_ "github.com/mpivet/mpivet/runtime/native"
)

func TestEveryKindOverMPICH(t *testing.T) {
	runJob(t, []string{testenv.Need(t, "mpiexec.mpich"), "-hosts", "127.0.0.1", "-n", "3"},
		"MPIVET_TRANSPORT=native", "UCX_TLS=self,sm")
}

func TestEveryKindOverOpenMPI(t *testing.T) {
	runJob(t, []string{testenv.Need(t, "mpirun.openmpi"), "--oversubscribe", "-n", "3"},
		"MPIVET_TRANSPORT=native", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
		"OMPI_MCA_oob_tcp_if_include=lo", "OMPI_MCA_btl_tcp_if_include=lo")
}
