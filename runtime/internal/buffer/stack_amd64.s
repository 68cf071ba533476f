#include "textflag.h"

// func stackDepth(p unsafe.Pointer) uintptr
TEXT ·stackDepth(SB), NOSPLIT, $0-16
	MOVQ TLS, CX
	MOVQ 0(CX)(TLS*1), CX
	MOVQ p+0(FP), AX
	MOVQ 8(CX), DX // g.stack.hi
	CMPQ AX, 0(CX) // g.stack.lo
	JB   outside
	SUBQ AX, DX
	JB   outside
	MOVQ DX, ret+8(FP)
	RET

outside:
	MOVQ $0, ret+8(FP)
	RET
