/* The micro:bit, whose map also fits the MPS2 board. `--defsym` can enlarge either region. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = DEFINED(FLASH_BYTES) ? FLASH_BYTES : 256K
  RAM   : ORIGIN = 0x20000000, LENGTH = DEFINED(RAM_BYTES) ? RAM_BYTES : 16K
}
