// Package testkit holds helpers that the runtime's tests share.
package testkit

import (
	"fmt"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
)

// Line returns, as reports give it, the line of the caller's file that ends in the comment
// "// @" and the label. Of several it takes the last up to the caller's own, or else the first.
func Line(label string) string {
	_, file, own, _ := runtime.Caller(1)
	name := path.Base(file)
	text, err := os.ReadFile(name) // tests run in their package's folder
	if err != nil {
		panic(err)
	}
	found := 0
	for i, line := range strings.Split(string(text), "\n") {
		_, labels, _ := strings.Cut(line, "// @")
		if slices.Contains(strings.Fields(labels), label) && (found == 0 || i < own) {
			found = i + 1
		}
	}
	if found == 0 {
		panic(fmt.Sprintf("%s has no line labelled @%s", name, label))
	}
	return fmt.Sprint(name, ":", found)
}

// PanicOf returns the text of f's panic, or "" if it returns.
func PanicOf(f func()) (text string) {
	defer func() {
		if r := recover(); r != nil {
			text = fmt.Sprint(r)
		}
	}()
	f()
	return ""
}
