#include "textflag.h"

// func returnAddress(depth int) uintptr
TEXT ·returnAddress(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ depth+0(FP), CX
	MOVQ BP, AX

up:
	MOVQ  (AX), AX
	TESTQ AX, AX
	JZ    done
	DECQ  CX
	JNZ   up
	MOVQ  8(AX), AX

done:
	MOVQ AX, ret+8(FP)
	RET
