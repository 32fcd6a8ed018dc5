@ Handlers that note what was taken in cpu.c's `taken`, and return in each of the ways there are.
	.arm
	.text

	.macro	note vector
	ldr	r0, =taken
	mov	r1, #\vector
	mrs	r2, cpsr
	mrs	r3, spsr
	stm	r0, {r1-r3, lr}
	.endm

	.balign	32
	.global	test_vectors
test_vectors:
	b	.
	b	undefined
	b	call
	b	.
	b	abort
	b	.
	b	irq
	ldr	sp, =0x80010000		@ FIQ
	push	{r0-r3}
	note	0x1c
	ldr	r8, =0x00a02000
	ldr	r9, [r8, #0xc]
	str	r9, [r8, #0x10]
	pop	{r0-r3}
	subs	pc, lr, #4

undefined:
	ldr	sp, =0x80010000
	push	{r0-r3}
	note	4
	pop	{r0-r3}
	movs	pc, lr

call:	push	{r0-r3}
	note	8
	tst	r3, #0xf		@ From user mode, it ends enter_user_mode().
	pop	{r0-r3}
	popeq	{r4, pc}
	movs	pc, lr

abort:	ldr	sp, =0x80010000
	push	{r0-r3}
	note	0x10
	sub	lr, lr, #4		@ Past the instruction, which is four bytes long.
	pop	{r0-r3}
	push	{lr}
	ldm	sp!, {pc}^

irq:	sub	lr, lr, #4
	srsdb	sp!, #0x12
	push	{r0-r3}
	note	0x18
	ldr	r0, =0x00a02000
	ldr	r1, [r0, #0xc]
	str	r1, [r0, #0x10]
	pop	{r0-r3}
	rfeia	sp!

	.global	enter_user_mode
	.type	enter_user_mode, %function
enter_user_mode:
	push	{r4, lr}
	adr	r1, 1f
	ldm	r1, {sp, lr}^
	msr	spsr_fsxc, #0xd0
	adr	lr, 2f
	movs	pc, lr
1:	.word	0x80020000, 3f
2:	bx	r0
3:	svc	#0

	.global	banked_r8_after_fiq_mode
	.type	banked_r8_after_fiq_mode, %function
banked_r8_after_fiq_mode:
	push	{r8, lr}
	mov	r8, #1
	msr	cpsr_c, #0xd1
	mov	r8, #2
	cmp	r8, #2
	msrne	cpsr_c, #0xd3		@ Its condition fails.
	mov	r1, r8
	cps	#0x13
	add	r0, r8, r1, lsl #4
	pop	{r8, pc}
