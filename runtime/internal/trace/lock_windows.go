package trace

import (
	"errors"
	"os"
)

// On Windows all events go through rank 0.

func lock(*os.File) error { return errors.ErrUnsupported }
func unlock(*os.File)     {}
