/* One piece, which runs at 0x80100000 with its stack below it. */
ENTRY(_start)

SECTIONS
{
	. = 0x80100000;
	.text : { *(.start) *(.text*) *(.rodata*) *(.data*) *(.bss*) . = ALIGN(4); }
	image_end = .;
	/DISCARD/ : { *(.ARM.exidx*) }
}
