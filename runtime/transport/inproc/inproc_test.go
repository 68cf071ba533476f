package inproc_test

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/transport/inproc"
	"github.com/mpivet/mpivet/runtime/transport/transporttest"
)

func TestConformance(t *testing.T) { transporttest.Run(t, inproc.Component) }
