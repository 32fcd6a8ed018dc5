/*
 * Code and constants stay where the image is, which may be flash. Variables live in on-chip RAM, so
 * the first values of .data are stored after the code, and start.S copies them.
 */
ENTRY(_start)

MEMORY
{
	image (rx) : ORIGIN = TEXT_BASE, LENGTH = 1M
	ram (rw)   : ORIGIN = 0x00908000, LENGTH = 64K
}

SECTIONS
{
	.start : { KEEP(*(.start)) } > image
	.text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) . = ALIGN(4); } > image

	.data : {
		data_start = .;
		*(.data*)
		. = ALIGN(4);
		data_end = .;
	} > ram AT > image
	data_image = LOADADDR(.data);

	.bss (NOLOAD) : {
		bss_start = .;
		*(.bss*) *(COMMON)
		. = ALIGN(4);
		bss_end = .;
	} > ram

	irq_stack_top = ORIGIN(ram) + LENGTH(ram);
	stack_top = irq_stack_top - 1K;

	/DISCARD/ : { *(.ARM.exidx*) }
}
