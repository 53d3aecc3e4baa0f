// Starts newlib on QEMU's MPS2 AN386. Your vendor's start-up code takes the place of this file.
#include <stdint.h>

void _start(void);

static void reset(void) {
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; // Turns on the floating-point unit.
    _start();
}

__attribute__((section(".vectors"), used)) const struct {
    uintptr_t stack;
    void (*reset)(void);
} vectors = {0x20400000, reset};
