#include "textflag.h"

// func stackDepth(p unsafe.Pointer) uintptr
TEXT ·stackDepth(SB), NOSPLIT, $0-16
	MOVD p+0(FP), R0
	LDP  (g), (R1, R2) // g.stack.lo, g.stack.hi
	CMP  R1, R0
	BLO  outside
	SUBS R0, R2, R2
	BLO  outside
	MOVD R2, ret+8(FP)
	RET

outside:
	MOVD ZR, ret+8(FP)
	RET
