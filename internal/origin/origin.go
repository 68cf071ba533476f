// Package origin tells the user's own packages from downloaded ones.
package origin

import (
	"os"
	"path/filepath"
	"strings"
)

// Downloaded reports whether dir, the folder of the package with the given import path,
// lies in a module cache or in vendor. Not every driver of the checks says so, and a
// folder's name proves nothing, so it looks for the go command's own records.
func Downloaded(importPath, dir string) bool {
	if root, ok := strings.CutSuffix(filepath.ToSlash(dir), "/vendor/"+importPath); ok && exists(root, "vendor", "modules.txt") {
		return true
	}
	// A cache has a module's files in MODULE@VERSION, and its records in cache/download/MODULE/@v.
	// No import path has an @.
	at := strings.LastIndexByte(dir, '@')
	if at < 0 {
		return false
	}
	module := dir[:at]
	for below, cache := module, filepath.Dir(module); cache != below; below, cache = cache, filepath.Dir(cache) {
		if exists(cache, "cache", "download", strings.TrimPrefix(module, cache), "@v") {
			return true
		}
	}
	return false
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
