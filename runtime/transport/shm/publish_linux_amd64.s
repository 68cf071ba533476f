#include "textflag.h"

// func publish(stamp *atomic.Uint32, n uint32, soon *cell)
TEXT ·publish(SB), NOSPLIT, $0-24
	MOVQ stamp+0(FP), CX
	MOVL n+8(FP), DX
	MOVQ soon+16(FP), AX
	MOVL DX, (CX)
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX)
	LOCK
	ORL  $0, n+8(FP)                   // a fence, and cheaper than MFENCE
	RET
