//go:build native

package main

import _ "github.com/mpivet/mpivet/runtime/native"
