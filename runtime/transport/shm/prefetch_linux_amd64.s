#include "textflag.h"

// func prefetch(p unsafe.Pointer, lines int)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ lines+8(FP), CX
	JMP  test

loop:
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX)
	ADDQ $64, AX

test:
	DECQ CX
	JGE  loop
	RET

// func preread(p, q unsafe.Pointer)
TEXT ·preread(SB), NOSPLIT, $0-16
	MOVQ       p+0(FP), AX
	MOVQ       q+8(FP), CX
	PREFETCHT0 (AX)
	PREFETCHT0 (CX)
	RET
