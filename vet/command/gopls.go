package command

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/mpivet/mpivet/vet/internal/gopls"
)

func installGopls(args []string) error {
	if len(args) != 1 || args[0] != "install" {
		return errors.New("usage: mpivet gopls install")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return gopls.Install(ctx, os.Stderr)
}
