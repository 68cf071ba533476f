//go:build !linux

package shm

import (
	"context"
	"errors"

	"github.com/mpivet/mpivet/runtime/transport"
)

func open(context.Context, transport.Config) (transport.Transport, error) {
	return nil, errors.ErrUnsupported
}
