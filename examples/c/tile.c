// Runs a 3-tap filter over 1,000 samples of 8 channels in 1 KiB of local memory, by DMA
// descriptors.
#include "must.h"

enum { SAMPLES = 1000, CHANNELS = 8, TAPS = 3 };
static int8_t output[SAMPLES][CHANNELS], input[SAMPLES][CHANNELS], weights[TAPS][CHANNELS];
static int8_t local[1024];
static void *const tensors[] = {[TILEPLAN_OUTPUT] = output, input, weights};
static const size_t tensor_bytes[] = {
    [TILEPLAN_OUTPUT] = sizeof output, sizeof input, sizeof weights};

static void copy(const tileplan_tiling *tiling, tileplan_action action,
                 const tileplan_engine *engine) {
    tileplan_transfers transfers;
    tileplan_descriptor descriptor;
    void *tensor = tensors[action.operand];
    size_t bytes = tensor_bytes[action.operand];
    size_t count =
        must(tileplan_tiling_transfers(tiling, action.step, action.operand, engine, &transfers));
    for (size_t i = 0; i < count; i++) {
        must(tileplan_transfers_get(&transfers, i, &descriptor));
        // Firmware would write the descriptor to its engine's registers here.
        must(action.kind == TILEPLAN_ACTION_LOAD
                 ? tileplan_descriptor_copy(&descriptor, tensor, bytes, local, sizeof local)
                 : tileplan_descriptor_copy(&descriptor, local, sizeof local, tensor, bytes));
    }
}

static void compute(const tileplan_tiling *tiling, size_t step) {
    tileplan_piece out, in, taps;
    tileplan_window time;
    must(tileplan_tiling_piece(tiling, step, TILEPLAN_OUTPUT, &out));
    must(tileplan_tiling_piece(tiling, step, TILEPLAN_INPUT, &in));
    must(tileplan_tiling_piece(tiling, step, TILEPLAN_WEIGHTS, &taps));
    size_t outputs = must(tileplan_tiling_window(tiling, step, TILEPLAN_INPUT, 0, &time));
    size_t channels = out.slot_view.shape[1];
    for (size_t now = 0; now < outputs; now++)
        for (size_t c = 0; c < channels; c++) {
            int sum = 0;
            // Before the input, `then` wraps round to a number above `time.len`.
            for (size_t tap = 0, then = now - time.before; tap < TAPS; tap++, then++)
                if (then < time.len)
                    sum += local[in.bytes.start + then * channels + c] *
                           local[taps.bytes.start + tap * channels + c];
            local[out.bytes.start + now * channels + c] = (int8_t)sum;
        }
}

int main(void) {
    for (int i = 0; i < SAMPLES * CHANNELS; i++) input[i / CHANNELS][i % CHANNELS] = i % 23;
    for (int c = 0; c < CHANNELS; c++) weights[0][c] = -1, weights[1][c] = c % 3, weights[2][c] = 2;

    const tileplan_window time = {SAMPLES, TAPS, .stride = 1, .dilation = 1, TILEPLAN_PADDING_SAME,
                                  0,       0};
    tileplan_nest nest;
    tileplan_engine engine;
    tileplan_tiling tiling;
    tileplan_schedule schedule;
    tileplan_action action;
    must(tileplan_nest_depthwise(&nest, &time, 1, CHANNELS, 1));
    must(tileplan_engine_preset(&engine, TILEPLAN_PRESET_STM32H7_MDMA));
    must(tileplan_nest_engine(&nest, &engine));
    must(tileplan_tiling_fit(&tiling, &nest, sizeof local));
    must(tileplan_schedule_init(&schedule, &tiling));
    do {
        must(tileplan_schedule_next(&schedule, &action));
        if (action.kind == TILEPLAN_ACTION_LOAD || action.kind == TILEPLAN_ACTION_STORE)
            copy(&tiling, action, &engine);
        if (action.kind == TILEPLAN_ACTION_COMPUTE) compute(&tiling, action.step);
    } while (action.kind != TILEPLAN_ACTION_DONE);

    int wrong = 0;
    for (int t = 0; t < SAMPLES; t++)
        for (int c = 0; c < CHANNELS; c++)
            wrong += output[t][c] != (t > 0 ? -input[t - 1][c] : 0) + c % 3 * input[t][c] +
                                         (t + 1 < SAMPLES ? 2 * input[t + 1][c] : 0);
    printf("%d outputs differ from the untiled filter's\n", wrong);
    return wrong != 0;
}
