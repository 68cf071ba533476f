package shm_test

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/transport/shm"
	"github.com/mpivet/mpivet/runtime/transport/transporttest"
)

func TestConformance(t *testing.T) { transporttest.Run(t, shm.Component) }
