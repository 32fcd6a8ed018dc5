/*
 * The loader is position independent: .rel.dyn lists each word that holds an address, so that
 * relocate.S can move it anywhere. Its payload follows it in the image, and stays there.
 */
ENTRY(_start)

SECTIONS
{
	. = TEXT_BASE;
	.text : { KEEP(*(.text.start)) *(.text*) *(.rodata*) }
	.data : { *(.data*) *(.got*) . = ALIGN(4); }
	copy_end = .;

	.rel.dyn : { relocations_start = .; *(.rel*) relocations_end = .; }
	.payload : { KEEP(*(.payload)) }

	/* The copy has no use for those two, so its .bss takes their place. */
	.bss copy_end (OVERLAY) : { *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; }

	/DISCARD/ : { *(.dynsym .dynstr .dynamic .hash .gnu.hash .interp .ARM.exidx*) }
}
