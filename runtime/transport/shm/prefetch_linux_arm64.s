#include "textflag.h"

// func prefetch(p unsafe.Pointer, lines int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVD p+0(FP), R0
	MOVD lines+8(FP), R1

loop:
	CBZ  R1, done
	PRFM (R0), PSTL1KEEP
	ADD  $64, R0
	SUB  $1, R1
	B    loop

done:
	RET

// func preread(p, q unsafe.Pointer)
TEXT ·preread(SB), NOSPLIT, $0-16
	MOVD p+0(FP), R0
	MOVD q+8(FP), R1
	PRFM (R0), PLDL1KEEP
	PRFM (R1), PLDL1KEEP
	RET
