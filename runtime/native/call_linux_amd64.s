#include "go_asm.h"
#include "textflag.h"

GLOBL ·trampolineAddress(SB), NOPTR|RODATA, $8
DATA ·trampolineAddress(SB)/8, $trampoline<>(SB)

// trampoline is a C function that makes the *call in DI.
TEXT trampoline<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ  DI, R11
	PUSHQ (call_args+48)(R11) // which also aligns the stack
	MOVQ  (call_args+0)(R11), DI
	MOVQ  (call_args+8)(R11), SI
	MOVQ  (call_args+16)(R11), DX
	MOVQ  (call_args+24)(R11), CX
	MOVQ  (call_args+32)(R11), R8
	MOVQ  (call_args+40)(R11), R9
	MOVQ  call_fn(R11), R11
	CALL  R11
	POPQ  R11
	RET
