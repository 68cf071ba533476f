//go:build !((linux || darwin) && (amd64 || arm64))

package native

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/internal/comm"
)

var errPlatform = errors.New("libmpi can be used only on Linux and macOS, on amd64 and arm64")

func canMakeHandle(*comm.Comm) error { return errPlatform }

func makeHandle(*comm.Comm) (*comm.Foreign, error) { return nil, errPlatform }
