// Every call on engines, windows and nests with each of its arguments spoiled, and the answers that
// no vector has. examples/c/tile.c checks a whole schedule.
#include "spoil.h"

typedef tileplan_interval interval;
static const size_t shape[] = {4, 6};
static const tileplan_window windows[] = {{8, 3, 1, 1, TILEPLAN_PADDING_SAME, 0, 0},
                                          {9, 3, 2, 1, TILEPLAN_PADDING_CAUSAL, 0, 0}};

static void transfers(void) {
    tileplan_engine engine;
    const tileplan_loop_limit loops[] = {{100, -500, 500}, {100, -500, 500}};
    EACH_FAULT(tileplan_engine_init(POINTER(&engine), NUMBER(64, 0), POINTER(loops), NUMBER(2, 4),
                                    ENUM(TILEPLAN_STRIDE_JUMP)));
    FAILS(tileplan_engine_init(&engine, 64, loops, 2, TILEPLAN_STRIDE_GAP), TILEPLAN_BAD_ARGUMENT,
          "only an engine of one loop can limit its gaps");
    EACH_FAULT(tileplan_engine_preset(POINTER(&engine), ENUM(TILEPLAN_PRESET_BCM2835)));
    EACH_FAULT(tileplan_engine_align(STATE(&engine), NUMBER(2, 0)));
    EACH_FAULT(tileplan_engine_max_bytes(STATE(&engine), NUMBER(64, 1)));
    EACH_FAULT(tileplan_engine_packed(STATE(&engine), ENUM(TILEPLAN_SIDE_DESTINATION)));

    const tileplan_view from = {2, {4, 2}, 1, {6, 1}}, to = {2, {4, 2}, 0, {2, 1}};
    tileplan_transfers planned;
    tileplan_descriptor descriptor;
    tileplan_strides strides;
    uint16_t source[24] = {[20] = 7}, destination[8];
    EACH_FAULT(tileplan_transfers_init(POINTER(&planned), POINTER(&from), POINTER(&to),
                                       NUMBER(2, 0), STATE(&engine)));
    EACH_FAULT(tileplan_transfers_table(STATE(&planned), TABLE(tileplan_descriptor, 1)));
    EACH_FAULT(tileplan_transfers_get(STATE(&planned), NUMBER(0, 1), POINTER(&descriptor)));
    EACH_FAULT(tileplan_descriptor_strides(POINTER(&descriptor), ENUM(TILEPLAN_STRIDE_GAP),
                                           POINTER(&strides)));
    CHECK(strides.source[0] == 8 && strides.destination[0] == 0);
    EACH_FAULT(tileplan_descriptor_copy(POINTER(&descriptor), BYTES(source), NUMBER(48, 41),
                                        BYTES(destination), NUMBER(16, 15)));
    CHECK(destination[7] == 7);
    FAILS(tileplan_transfers_get((tileplan_transfers *)&engine, 0, &descriptor), TILEPLAN_BAD_STATE,
          "`transfers` has not been set up");
}

static void window(void) {
    tileplan_window window = windows[1];
    tileplan_reads reads;
    interval outputs;
    EACH_FAULT(tileplan_window_resolve(POINTER(&window)));
    CHECK(window.padding == TILEPLAN_PADDING_GIVEN && window.before == 2 && window.after == 0);
    EACH_FAULT(
        tileplan_window_reads(POINTER(&window), (interval){0, NUMBER(5, 6)}, POINTER(&reads)));
    EACH_FAULT(tileplan_window_interior(
        POINTER((&(tileplan_window){8, NUMBER(3, 0), NUMBER(1, 0), NUMBER(1, 0),
                                    ENUM(TILEPLAN_PADDING_SAME), 0, 0})),
        POINTER(&outputs)));
    CHECK(outputs.start == 1 && outputs.end == 7);
    EACH_FAULT(tileplan_window_ready(POINTER(&window), 3, POINTER(&outputs)));
    CHECK(outputs.end == 2);
    CHECK(OK(tileplan_window_resolve(
              &(tileplan_window){8, 3, 2, 1, TILEPLAN_PADDING_CEIL, 0, 0})) == 4);
    EACH_FAULT(tileplan_overlapping(10, 4, NUMBER(1, 4), TABLE(interval, 3)));
}

static size_t bytes_of(const tileplan_nest *nest, size_t operand) {
    tileplan_view view;
    return OK(tileplan_nest_view(nest, operand, &view));
}

static void nests(void) {
    tileplan_nest nest;
    tileplan_view view;
    EACH_FAULT(
        tileplan_nest_depthwise(POINTER(&nest), POINTER(windows), LENGTH(2), 4, NUMBER(1, 0)));
    CHECK(bytes_of(&nest, TILEPLAN_WEIGHTS) == 3 * 3 * 4);
    EACH_FAULT(tileplan_nest_depthwise_multiplied(POINTER(&nest), POINTER(windows), LENGTH(2), 4,
                                                  NUMBER(3, 0), 1));
    EACH_FAULT(tileplan_nest_multiplier(STATE(&nest), NUMBER(4, 0)));
    EACH_FAULT(tileplan_nest_shift(STATE(&nest), NUMBER(1, 0)));
    CHECK(bytes_of(&nest, TILEPLAN_MULTIPLIER) == 48 && bytes_of(&nest, TILEPLAN_SHIFT) == 12);
    EACH_FAULT(tileplan_nest_quantised(STATE(&nest)));
    CHECK(bytes_of(&nest, TILEPLAN_BIAS) == 48 && bytes_of(&nest, TILEPLAN_SHIFT) == 48);
    EACH_FAULT(tileplan_nest_pooling(POINTER(&nest), POINTER(windows), LENGTH(2), 4, NUMBER(2, 0)));
    CHECK(bytes_of(&nest, TILEPLAN_OUTPUT) == 8 * 5 * 4 * 2);
    EACH_FAULT(
        tileplan_nest_elementwise(POINTER(&nest), POINTER(shape), NUMBER(2, 7), NUMBER(2, 8), 1));
    CHECK(bytes_of(&nest, TILEPLAN_INPUT + 1) == 24);
    EACH_FAULT(tileplan_nest_matrix_product(POINTER(&nest), 2, 3, 5, NUMBER(1, 0), 4));
    CHECK(bytes_of(&nest, TILEPLAN_WEIGHTS) == 15 && bytes_of(&nest, TILEPLAN_ACCUMULATOR) == 24);

    EACH_FAULT(tileplan_nest_init(POINTER(&nest), POINTER(shape), NUMBER(2, 7)));
    EACH_FAULT(tileplan_nest_operand(
        STATE(&nest), NUMBER(7, 8), ENUM(TILEPLAN_ROLE_INPUT),
        POINTER(
            (&(tileplan_dimension){.follows = ENUM(TILEPLAN_FOLLOWS_NOTHING), .window.len = 9})),
        NUMBER(1, 7), NUMBER(1, 0)));
    EACH_FAULT(tileplan_nest_operand_bytes(STATE(&nest), NUMBER(7, 0), NUMBER(2, 0)));
    EACH_FAULT(tileplan_nest_operand_slots(STATE(&nest), NUMBER(7, 0), NUMBER(3, 0)));
    EACH_FAULT(tileplan_nest_view(STATE(&nest), NUMBER(7, 0), POINTER(&view)));
    CHECK(bytes_of(&nest, 7) == 18);

    FAILS(tileplan_nest_pooling(&nest, allocate(5, sizeof *windows), 5, 1, 1),
          TILEPLAN_BAD_ARGUMENT, "`window_count` must be at most 4");
}

static void tilings(void) {
    tileplan_nest nest;
    EACH_FAULT(
        tileplan_nest_convolution(POINTER(&nest), POINTER(windows), LENGTH(2), 4, 8, NUMBER(1, 0)));
    EACH_FAULT(tileplan_nest_bias(STATE(&nest), NUMBER(4, 0)));
    EACH_FAULT(tileplan_nest_accumulator(STATE(&nest), NUMBER(4, 0)));
    EACH_FAULT(tileplan_nest_grain(STATE(&nest), NUMBER(0, 4), NUMBER(2, 0)));
    EACH_FAULT(tileplan_nest_inner_grain(STATE(&nest), NUMBER(2, 0)));
    EACH_FAULT(tileplan_nest_may_cut(STATE(&nest), NUMBER(1, 4), false));
    EACH_FAULT(tileplan_nest_slots(STATE(&nest), NUMBER(1, 0)));
    EACH_FAULT(tileplan_nest_align(STATE(&nest), NUMBER(16, 0)));
    EACH_FAULT(tileplan_nest_costs(STATE(&nest), 0, 0));

    tileplan_tiling tiling;
    tileplan_engine engine;
    tileplan_summary summary;
    OK(tileplan_engine_preset(&engine, TILEPLAN_PRESET_TI_EDMA3));
    EACH_FAULT(tileplan_nest_engine(STATE(&nest), STATE(&engine)));
    EACH_FAULT(tileplan_tiling_fit(POINTER(&tiling), STATE(&nest), 1024));
    EACH_FAULT(tileplan_tiling_init(POINTER(&tiling), STATE(&nest),
                                    POINTER(((size_t[]){NUMBER(4, 3), 5, 8, 2})), LENGTH(4),
                                    POINTER(((size_t[]){0, 3})), NUMBER(2, 1)));
    EACH_FAULT(tileplan_tiling_summary(STATE(&tiling), POINTER(&summary)));
    CHECK(summary.steps == 4 && summary.slots == 5 && summary.cost == summary.bytes_moved);

    tileplan_computation computation;
    tileplan_piece piece;
    tileplan_window window;
    tileplan_transfers transfers;
    EACH_FAULT(tileplan_tiling_step(STATE(&tiling), NUMBER(3, 4), POINTER(&computation)));
    CHECK(computation.intervals[0].start == 4 && !computation.starts_reduction &&
          computation.ends_reduction);
    EACH_FAULT(tileplan_tiling_piece(STATE(&tiling), NUMBER(3, 4), NUMBER(TILEPLAN_INPUT, 7),
                                     POINTER(&piece)));
    CHECK(piece.bytes.start % 16 == 0 && piece.bytes.end - piece.bytes.start == 5 * 9 * 2);
    CHECK(piece.block.intervals[0].start == 3 && piece.tensor_view.offset == 3 * 9 * 4 + 2);
    CHECK(piece.slot_view.offset == piece.bytes.start);
    EACH_FAULT(
        tileplan_tiling_window(STATE(&tiling), 3, TILEPLAN_INPUT, NUMBER(0, 2), POINTER(&window)));
    CHECK(window.len == 5 && window.before == 0 && window.after == 1);
    EACH_FAULT(tileplan_tiling_transfers(STATE(&tiling), NUMBER(3, 4), TILEPLAN_INPUT,
                                         STATE(&engine), POINTER(&transfers)));

    tileplan_schedule schedule;
    tileplan_action action;
    EACH_FAULT(tileplan_schedule_init(POINTER(&schedule), STATE(&tiling)));
    EACH_FAULT(tileplan_schedule_next(STATE(&schedule), POINTER(&action)));
    CHECK(action.kind == TILEPLAN_ACTION_LOAD && action.step == 0 &&
          action.operand == TILEPLAN_INPUT);
}

int main(void) {
    transfers();
    window();
    nests();
    tilings();
    free_all();
    printf("%u bad arguments to transfers and tilings are refused\n", faults_tried);
}
