@ From the boot ROM's jump to main(): vectors, stacks, .data and .bss.

	.equ	MODE_IRQ, 0x12
	.equ	MODE_SVC, 0x13

	.section .vectors, "ax"
	.balign	32
vectors:
	b	.			@ reset, which goes to the ROM and never comes here
	b	.			@ undefined instruction
	b	.			@ SVC
	b	.			@ prefetch abort
	b	.			@ data abort
	b	.			@ not used
	b	irq
	b	.			@ FIQ

	.section .start, "ax"
	.global	_start
_start:	ldr	r0, =vectors
	mcr	p15, 0, r0, c12, c0, 0	@ VBAR

	cps	#MODE_IRQ		@ Each mode has its own sp.
	ldr	sp, =irq_stack_top
	cps	#MODE_SVC
	ldr	sp, =stack_top

	ldr	r0, =data_image
	ldr	r1, =data_start
	ldr	r2, =data_end
1:	cmp	r1, r2
	ldrlo	r3, [r0], #4
	strlo	r3, [r1], #4
	blo	1b

	ldr	r1, =bss_start
	ldr	r2, =bss_end
	mov	r3, #0
2:	cmp	r1, r2
	strlo	r3, [r1], #4
	blo	2b

	bl	main
	b	power_off

	.text
	.weak	handle_irq
irq:	sub	lr, lr, #4		@ The instruction that was about to run.
	push	{r0-r3, r12, lr}
	bl	handle_irq
	ldm	sp!, {r0-r3, r12, pc}^	@ The ^ puts the old mode and flags back.
