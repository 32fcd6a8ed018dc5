@ SPDX-License-Identifier: GPL-2.0-only
	.section .start, "ax"
	.global	_start
_start:
#ifdef STARTING_POINT
	@ TASK 2
#else
	adr	r0, _start
	ldr	r1, =_start
	ldr	r2, =image_end
1:	ldr	r3, [r0], #4
	str	r3, [r1], #4
	cmp	r1, r2
	blo	1b
	mcr	p15, 0, r0, c7, c5, 0	@ The instruction cache must forget what was there.
	dsb
	isb
	ldr	pc, =moved
#endif

moved:	ldr	sp, =_start
#ifdef STARTING_POINT
	@ TASK 3
#else
	ldr	r0, =vectors
	mcr	p15, 0, r0, c12, c0, 0
#endif
	b	main

	.balign	32
vectors:
	b	.			@ reset
	b	.			@ undefined instruction
	b	supervisor_call
	b	.			@ prefetch abort
	b	.			@ data abort
	b	.			@ not used
	b	.			@ IRQ
	b	.			@ FIQ

supervisor_call:
	add	r0, r0, #1
	movs	pc, lr			@ The s puts the old mode and flags back.
