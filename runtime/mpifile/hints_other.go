//go:build !linux

package mpifile

import "os"

func reserve(*os.File, int64, int64) {}

func startWriteback(*os.File, int64, int) {}
