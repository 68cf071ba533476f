package main

import "github.com/mpivet/mpivet/runtime/native"

func init() { handle = native.Handle }
