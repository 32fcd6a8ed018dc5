@ Moves the loader to the top of DDR, so that its payload can be loaded anywhere below.

	.equ	DDR_END, 0xa0000000

	.section .text.start, "ax"
	.global	_start
_start:	adr	r4, _start
	adr	r0, offsets
	ldm	r0, {r5-r9}

	ldr	r10, =DDR_END		@ r10: the new _start, on a 64 KiB boundary.
	sub	r10, r10, r6
	bfc	r10, #0, #16
	sub	r11, r10, r4		@ r11: how far everything moves.

	mov	r0, #0			@ Copy the code and data, and clear the .bss.
1:	cmp	r0, r5
	ldrlo	r1, [r4, r0]
	movhs	r1, #0
	str	r1, [r10, r0]
	add	r0, r0, #4
	cmp	r0, r6
	blo	1b

	add	r7, r7, r4		@ Each relocation is the address of a word, and a type.
	add	r8, r8, r4
2:	cmp	r7, r8
	bhs	3f
	ldr	r0, [r7], #8
	ldr	r1, [r0, r11]
	add	r1, r1, r11
	str	r1, [r0, r11]
	b	2b

3:	mcr	p15, 0, r0, c7, c5, 0	@ The instruction cache must forget what was there.
	dsb
	isb
	mov	sp, r10
	add	r0, r9, r4
	adr	r1, moved
	add	pc, r1, r11
moved:	bl	load			@ load(payload)
	b	power_off

offsets:
	.word	copy_end - _start, bss_end - _start
	.word	relocations_start - _start, relocations_end - _start, payload - _start

	.section .payload, "a"
	.balign	4
payload:
	.incbin	"payload.uimage"
