// Reads a handwritten digit on a Cortex-M4. digits.c and digits.h come from `tileplan compile --c`.
#include "digits.h"
#include "must.h"

static TILEPLAN_ALIGNED(DIGITS_MEMORY_ALIGN) uint8_t memory[DIGITS_MEMORY_BYTES];

// Stands for a camera: the emulator lets firmware read the host's files.
static void capture(const char *path, void *pixels, size_t bytes) {
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file || fread(pixels, 1, bytes, file) != bytes) {
        printf("the argument must be a file of %u bytes\n", (unsigned)bytes);
        exit(1);
    }
    fclose(file);
}

int main(int argc, char **argv) {
    tileplan_program program;
    tileplan_session session;
    must(tileplan_program_init(&program, digits_program, DIGITS_PROGRAM_BYTES));
    must(tileplan_session_init(&session, &program, memory, sizeof memory, digits_kernels,
                               DIGITS_KERNEL_COUNT));

    // From here on, firmware would loop.
    void *pixels;
    size_t bytes = must(tileplan_session_input(&session, 0, &pixels));
    capture(argc > 1 ? argv[1] : NULL, pixels, bytes);
    must(tileplan_session_run(&session));

    const void *output;
    size_t classes = must(tileplan_session_output(&session, 0, &output));
    const int8_t *scores = output;
    for (size_t i = 0; i < classes; i++) printf("%d%c", scores[i], i + 1 < classes ? ' ' : '\n');
}
