package mpifile

import "os"

// Windows neither removes nor renames a file that is open, so the ranks' own handles hold a draft.
func hold(file *os.File) (release func()) {
	file.Close()
	return func() {}
}

func removeUnlessHeld(name string) { os.Remove(name) }

// syncFolder has no counterpart on Windows.
func syncFolder(string) error { return nil }
