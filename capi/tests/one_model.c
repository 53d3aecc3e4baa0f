// The least firmware that runs a model: through the header, through Rust, or both ways.
#include <string.h>

#include "whole.h"

int32_t model_in_rust(uint8_t *memory);

int32_t model_in_c(uint8_t *memory) {
    tileplan_program program;
    tileplan_session session;
    void *input;
    const void *output;
    if (tileplan_program_init(&program, whole_program, WHOLE_PROGRAM_BYTES).code ||
        tileplan_session_init(&session, &program, memory, WHOLE_MEMORY_BYTES, whole_kernels,
                              WHOLE_KERNEL_COUNT)
            .code ||
        tileplan_session_input(&session, 0, &input).code)
        return -1;
    memset(input, 7, WHOLE_INPUT_0_BYTES);
    if (tileplan_session_run(&session).code || tileplan_session_output(&session, 0, &output).code)
        return -1;
    return *(const uint8_t *)output;
}

int main(void) {
    static uint8_t memory[WHOLE_MEMORY_BYTES];
#ifdef ONLY
    return ONLY(memory);
#else
    int32_t first = model_in_c(memory);
    return first < 0 || first != model_in_rust(memory);
#endif
}
