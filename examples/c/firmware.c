// Reads a handwritten digit on a Cortex-M4. mnist.c and mnist.h come from `tileplan compile --c`.
#include "mnist.h"
#include "must.h"

enum { SIDE = 28 };

static TILEPLAN_ALIGNED(MNIST_MEMORY_ALIGN) uint8_t memory[MNIST_MEMORY_BYTES];

// Stands for a camera. It draws a bar and a slanted stroke, white on black.
static void capture(int8_t pixels[SIDE][SIDE]) {
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            bool is_bar = 7 <= y && y < 10 && 6 <= x && x < 21;
            bool is_stroke = 10 <= y && y < 25 && abs(x + y / 2 - 24) <= 1;
            pixels[y][x] = is_bar || is_stroke ? 127 : -128;
        }
}

int main(void) {
    tileplan_program program;
    tileplan_session session;
    tileplan_port port;
    must(tileplan_program_init(&program, mnist_program, MNIST_PROGRAM_BYTES));
    must(tileplan_program_output(&program, 0, &port));
    must(tileplan_session_init(&session, &program, memory, sizeof memory, mnist_kernels,
                               MNIST_KERNEL_COUNT));

    // From here on, firmware would loop.
    void *pixels;
    must(tileplan_session_input(&session, 0, &pixels));
    capture(pixels);
    must(tileplan_session_run(&session));

    const void *output;
    int digits = must(tileplan_session_output(&session, 0, &output)), best = 0;
    const int8_t *scores = output;
    for (int digit = 1; digit < digits; digit++)
        if (scores[digit] > scores[best]) best = digit;
    int percent = (scores[best] - port.zero_point) * port.scale * 100;
    printf("It is a %d, with a score of %d%%\n", best, percent);
}
