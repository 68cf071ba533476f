//go:build !go1.27

package main

import (
	"context"
	"errors"
	"log"
	"os"

	"golang.org/x/tools/gopls/internal/cmd"
	"golang.org/x/tools/gopls/internal/filecache"
	"golang.org/x/tools/gopls/internal/tool"
)

func main() {
	// The cache's name comes from this program's file, so open it before an upgrade can replace that.
	if _, err := filecache.Get("mpivet", [32]byte{}, filecache.Bytes); !errors.Is(err, filecache.ErrNotFound) {
		log.Fatalf("mpivet-gopls can't use its cache: %v", err)
	}
	tool.Main(context.Background(), cmd.New(), os.Args[1:])
}
