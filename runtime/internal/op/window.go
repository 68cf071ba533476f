package op

// The operations that combine nothing, and so have no kernels.
var (
	Replace = builtin("Replace", "windows only")
	NoOp    = builtin("NoOp", "windows only")
)

// IsUsers reports whether o came from [New], and so exists only in this process.
func (o *Op) IsUsers() bool { return o != nil && o.user != nil }
