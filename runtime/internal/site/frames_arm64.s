#include "textflag.h"

// func returnAddress(depth int) uintptr
TEXT ·returnAddress(SB), NOSPLIT|NOFRAME, $0-16
	MOVD depth+0(FP), R1
	MOVD R29, R0

up:
	MOVD (R0), R0
	CBZ  R0, done
	SUB  $1, R1
	CBNZ R1, up
	MOVD 8(R0), R0

done:
	MOVD R0, ret+8(FP)
	RET
