/* QEMU's Raspberry Pi 3, which loads each section of the image where it is to run. */
ENTRY(_start)

SECTIONS
{
  . = 0x80000;
  .text : { *(.text.start) *(.text .text.*) }
  .rodata : { *(.rodata .rodata.*) }
  /* A write to a page that holds code would make QEMU translate that code again. */
  .data : ALIGN(4K) { *(.data .data.*) }
  .bss (NOLOAD) : ALIGN(4K) { *(.bss .bss.*) }
}

ASSERT(. <= 0x3C000000, "the image does not fit the board's RAM")
