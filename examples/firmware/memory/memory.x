/* The micro:bit's RAM, which `--defsym` can enlarge. An image may hold the whole library in several
   integer types, so the board gets more flash than its 256 KiB. This map also fits the MPS2 board. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = DEFINED(FLASH_BYTES) ? FLASH_BYTES : 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = DEFINED(RAM_BYTES) ? RAM_BYTES : 16K
}
