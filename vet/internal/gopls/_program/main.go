//go:build go1.27

package main

import "golang.org/x/tools/gopls/internal/cmd"

func main() { cmd.Main() }
