//go:build !race

#include "textflag.h"

// LOOP is the body of a vectorKernel. COMBINE(y, x, r) sets r to x op y.
#define LOOP(COMBINE) \
	MOVQ    dst+0(FP), DI; \
	MOVQ    a+8(FP), SI; \
	MOVQ    b+16(FP), DX; \
	MOVQ    n+24(FP), CX; \
	XORQ    AX, AX; \
	PCALIGN $32; \
next: \
	VMOVDQU (SI)(AX*1), Y0; \
	VMOVDQU 32(SI)(AX*1), Y1; \
	VMOVDQU (DX)(AX*1), Y2; \
	VMOVDQU 32(DX)(AX*1), Y3; \
	COMBINE(Y2, Y0, Y0); \
	COMBINE(Y3, Y1, Y1); \
	VMOVDQU Y0, (DI)(AX*1); \
	VMOVDQU Y1, 32(DI)(AX*1); \
	ADDQ    $64, AX; \
	CMPQ    AX, CX; \
	JB      next; \
	VZEROUPPER; \
	RET

#define ADDF64(y, x, r) VADDPD y, x, r
#define ADDF32(y, x, r) VADDPS y, x, r
#define ADDI64(y, x, r) VPADDQ y, x, r
#define ADDI32(y, x, r) VPADDD y, x, r
#define MULF64(y, x, r) VMULPD y, x, r
#define MULF32(y, x, r) VMULPS y, x, r
#define ANDALL(y, x, r) VPAND y, x, r
#define ORALL(y, x, r) VPOR y, x, r
#define XORALL(y, x, r) VPXOR y, x, r

// Given a NaN or two zeros, the processor's minimum is just its second operand.
// Joining the bits of both orders gives Go's answer: a NaN, or the negative zero.
#define MINF64(y, x, r) VMINPD y, x, Y4; VMINPD x, y, r; VPOR Y4, r, r
#define MINF32(y, x, r) VMINPS y, x, Y4; VMINPS x, y, r; VPOR Y4, r, r

// max(x, y) is -min(-x, -y). Y5 holds the sign bits.
#define MAXF64(y, x, r) VPXOR Y5, x, x; VPXOR Y5, y, y; MINF64(y, x, r); VPXOR Y5, r, r
#define MAXF32(y, x, r) VPXOR Y5, x, x; VPXOR Y5, y, y; MINF32(y, x, r); VPXOR Y5, r, r

TEXT ·addFloat64(SB), NOSPLIT, $0-32
	LOOP(ADDF64)

TEXT ·addFloat32(SB), NOSPLIT, $0-32
	LOOP(ADDF32)

TEXT ·addInt64(SB), NOSPLIT, $0-32
	LOOP(ADDI64)

TEXT ·addInt32(SB), NOSPLIT, $0-32
	LOOP(ADDI32)

TEXT ·mulFloat64(SB), NOSPLIT, $0-32
	LOOP(MULF64)

TEXT ·mulFloat32(SB), NOSPLIT, $0-32
	LOOP(MULF32)

TEXT ·minFloat64(SB), NOSPLIT, $0-32
	LOOP(MINF64)

TEXT ·minFloat32(SB), NOSPLIT, $0-32
	LOOP(MINF32)

TEXT ·maxFloat64(SB), NOSPLIT, $0-32
	VPCMPEQD Y5, Y5, Y5
	VPSLLQ   $63, Y5, Y5
	LOOP(MAXF64)

TEXT ·maxFloat32(SB), NOSPLIT, $0-32
	VPCMPEQD Y5, Y5, Y5
	VPSLLD   $31, Y5, Y5
	LOOP(MAXF32)

TEXT ·andBits(SB), NOSPLIT, $0-32
	LOOP(ANDALL)

TEXT ·orBits(SB), NOSPLIT, $0-32
	LOOP(ORALL)

TEXT ·xorBits(SB), NOSPLIT, $0-32
	LOOP(XORALL)
