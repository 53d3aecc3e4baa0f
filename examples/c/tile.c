// Max-pools 1,000 samples of 8 channels in 1 KiB of local memory, by DMA descriptors.
#include "must.h"

enum { SAMPLES = 1000, CHANNELS = 8, TAPS = 3, BYTES = SAMPLES * CHANNELS };
static uint8_t output[BYTES], input[BYTES], untiled[BYTES], local[1024];
static tileplan_engine engine;
static tileplan_tiling tiling;

static void copy(tileplan_action action, void *from, size_t from_bytes, void *to, size_t to_bytes) {
    tileplan_transfers transfers;
    tileplan_descriptor descriptor;
    size_t count =
        must(tileplan_tiling_transfers(&tiling, action.step, action.operand, &engine, &transfers));
    for (size_t i = 0; i < count; i++) {
        must(tileplan_transfers_get(&transfers, i, &descriptor));
        // Firmware would write the descriptor to its engine's registers here.
        must(tileplan_descriptor_copy(&descriptor, from, from_bytes, to, to_bytes));
    }
}

static void pool(const uint8_t *from, uint8_t *to, tileplan_window time, size_t channels) {
    size_t outputs = must(tileplan_window_resolve(&time));
    for (size_t i = 0; i < outputs * channels; i++) {
        to[i] = 0;
        // Before the input, `at` wraps round to a number above its length.
        for (size_t tap = 0, at = i - time.before * channels; tap < TAPS; tap++, at += channels)
            if (at < time.len * channels && from[at] > to[i]) to[i] = from[at];
    }
}

int main(void) {
    for (int i = 0; i < BYTES; i++) input[i] = (uint8_t)rand();
    tileplan_window time = {SAMPLES, TAPS, .stride = 1, .dilation = 1, TILEPLAN_PADDING_SAME, 0, 0};
    pool(input, untiled, time, CHANNELS);

    tileplan_nest nest;
    tileplan_schedule schedule;
    tileplan_action action;
    tileplan_piece in, out;
    must(tileplan_nest_pooling(&nest, &time, 1, CHANNELS, 1));
    must(tileplan_engine_preset(&engine, TILEPLAN_PRESET_STM32H7_MDMA));
    must(tileplan_nest_engine(&nest, &engine));
    must(tileplan_tiling_fit(&tiling, &nest, sizeof local));
    must(tileplan_schedule_init(&schedule, &tiling));
    while (must(tileplan_schedule_next(&schedule, &action)), action.kind != TILEPLAN_ACTION_DONE) {
        if (action.kind == TILEPLAN_ACTION_LOAD) copy(action, input, BYTES, local, sizeof local);
        if (action.kind == TILEPLAN_ACTION_STORE) copy(action, local, sizeof local, output, BYTES);
        if (action.kind != TILEPLAN_ACTION_COMPUTE) continue;
        must(tileplan_tiling_piece(&tiling, action.step, TILEPLAN_INPUT, &in));
        must(tileplan_tiling_piece(&tiling, action.step, TILEPLAN_OUTPUT, &out));
        must(tileplan_tiling_window(&tiling, action.step, TILEPLAN_INPUT, 0, &time));
        pool(local + in.bytes.start, local + out.bytes.start, time, out.slot_view.shape[1]);
    }

    int wrong = 0;
    for (int i = 0; i < BYTES; i++) wrong += output[i] != untiled[i];
    printf("%d outputs differ from the untiled layer's\n", wrong);
    return wrong != 0;
}
