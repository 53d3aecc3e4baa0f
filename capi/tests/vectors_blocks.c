#include "vectors.h"

static size_t shard(tileplan_sharding *sharding, json shape, json placement) {
    json mesh = field(placement, "mesh"), list = field(placement, "cuts");
    tileplan_cut *cuts = allocate(length(list), sizeof *cuts);
    for (size_t i = 0; i < length(list); i++) {
        json cut = at(list, i);
        tileplan_rule rule =
            says(at(cut, 2), "chunk") ? TILEPLAN_RULE_CHUNK : TILEPLAN_RULE_BALANCED;
        cuts[i] = (tileplan_cut){number(at(cut, 1)), number(at(cut, 0)), rule, number(at(cut, 3))};
    }
    return OK(tileplan_sharding_init(sharding, numbers(shape), length(shape), numbers(mesh),
                                     length(mesh), cuts, length(list)));
}

static void shards(json v) {
    tileplan_sharding sharding;
    json blocks = field(v, "blocks");
    CHECK(shard(&sharding, field(v, "shape"), v) == length(blocks));
    for (size_t device = 0; device < length(blocks); device++) {
        tileplan_block block;
        OK(tileplan_sharding_block(&sharding, device, &block));
        CHECK(block.rank == length(at(blocks, device)));
        for (size_t axis = 0; axis < block.rank; axis++)
            CHECK(same(block.intervals[axis], interval(at(at(blocks, device), axis))));
    }
}

static void reshard(json v) {
    tileplan_sharding from, to;
    size_t before = shard(&from, field(v, "shape"), field(v, "old"));
    size_t after = shard(&to, field(v, "shape"), field(v, "new"));
    SIZED_VARIABLES(tileplan_move);
    for (tileplan_moves which = TILEPLAN_MOVES_ALL; which <= TILEPLAN_MOVES_OUTGOING; which++) {
        size_t devices = which == TILEPLAN_MOVES_ALL ? 1 : before > after ? before : after;
        tileplan_interval moves_and_remote = {0, 0};
        for (size_t device = 0; device < devices; device++) {
            SIZED(tileplan_reshard(&from, &to, which, device, table, capacity));
            moves_and_remote.start += OK(status);
            for (size_t i = 0; i < status.len; i++) {
                size_t remote = table[i].sender != table[i].receiver;
                const tileplan_interval *sides = table[i].block.intervals;
                for (size_t axis = 0; axis < table[i].block.rank; axis++)
                    remote *= sides[axis].end - sides[axis].start;
                moves_and_remote.end += remote;
                CHECK(which != TILEPLAN_MOVES_INCOMING || table[i].receiver == device);
                CHECK(which != TILEPLAN_MOVES_OUTGOING || table[i].sender == device);
            }
        }
        CHECK(same(moves_and_remote, interval(field(v, "moves_and_remote"))));
    }
}

static void mesh(json v) {
    size_t rank = length(field(v, "shape")), *shape = numbers(field(v, "shape"));
    size_t *grains = numbers(field(v, "grains"));
    SIZED_VARIABLES(size_t);
    SIZED(tileplan_best_mesh(shape, grains, rank, get(v, "devices"), table, capacity));
    CHECK(OK(status) == rank);
    tileplan_interval block_and_sides = {1, 0}, side;
    for (size_t axis = 0; axis < rank; axis++) {
        OK(tileplan_chunk_part(shape[axis], table[axis], grains[axis], 0, &side));
        block_and_sides.start *= side.end;
        block_and_sides.end += side.end;
    }
    CHECK(same(block_and_sides, interval(field(v, "block_and_sides"))));
}

static tileplan_engine engine_of(json limits) {
    json list = field(limits, "loops"), packed = json_object_object_get(limits, "packed");
    tileplan_loop_limit *loops = allocate(length(list), sizeof *loops);
    for (size_t i = 0; i < length(list); i++) {
        json stride = field(at(list, i), "stride");
        loops[i] =
            (tileplan_loop_limit){get(at(list, i), "max_count"), json_object_get_int(at(stride, 0)),
                                  json_object_get_int(at(stride, 1))};
    }
    tileplan_engine engine;
    bool counts_gaps = json_object_get_boolean(field(limits, "gap"));
    OK(tileplan_engine_init(&engine, get(limits, "max_len"), loops, length(list),
                            counts_gaps ? TILEPLAN_STRIDE_GAP : TILEPLAN_STRIDE_PITCH));
    OK(tileplan_engine_align(&engine, get(limits, "align")));
    if (packed) OK(tileplan_engine_packed(&engine, number(packed)));
    if (json_object_object_get(limits, "max_bytes"))
        OK(tileplan_engine_max_bytes(&engine, get(limits, "max_bytes")));
    return engine;
}

static size_t address(const tileplan_view *view, size_t element) {
    size_t sum = view->offset;
    for (size_t axis = view->rank; axis-- > 0; element /= view->shape[axis])
        sum += element % view->shape[axis] * view->strides[axis];
    return sum;
}

static void transfers(json v) {
    tileplan_view from = strided(field(v, "shape"), field(v, "source"));
    tileplan_view to = strided(field(v, "shape"), field(v, "destination"));
    tileplan_engine engine = engine_of(field(v, "engine"));
    size_t size = get(v, "element_bytes"), elements = 1, end = 0;
    tileplan_transfers planned;
    SIZED_VARIABLES(tileplan_descriptor);
    status = tileplan_transfers_init(&planned, &from, &to, size, &engine);
    if (!field(v, "at_most")) {
        CHECK(status.code == TILEPLAN_BAD_ARGUMENT);
        return;
    }
    size_t len = OK(status);
    SIZED(tileplan_transfers_table(&planned, table, capacity));
    CHECK(len <= get(v, "at_most") && OK(status) == len);

    for (size_t axis = 0; axis < from.rank; axis++) elements *= from.shape[axis];
    for (size_t i = 0; i < elements; i++) {
        if (address(&from, i) >= end) end = address(&from, i) + 1;
        if (address(&to, i) >= end) end = address(&to, i) + 1;
    }
    uint8_t *source = allocate(end, size), *destination = allocate(end, size);
    for (size_t i = 0; i < end * size; i++) source[i] = i % 251 + 1;
    for (size_t i = 0; i < len; i++) {
        tileplan_descriptor found;
        OK(tileplan_transfers_get(&planned, i, &found));
        CHECK(!memcmp(&found, &table[i], sizeof found));
        OK(tileplan_descriptor_copy(&found, source, end * size, destination, end * size));
    }
    for (size_t i = 0; i < elements; i++)
        CHECK(
            !memcmp(source + address(&from, i) * size, destination + address(&to, i) * size, size));
}

static tileplan_window window_of(size_t len, json slide) {
    tileplan_interval pad = interval(field(slide, "pad"));
    return (tileplan_window){len,
                             get(slide, "kernel"),
                             get(slide, "stride"),
                             get(slide, "dilation"),
                             TILEPLAN_PADDING_GIVEN,
                             pad.start,
                             pad.end};
}

static void window(json v) {
    tileplan_window window = window_of(get(v, "len"), v);
    tileplan_status status = tileplan_window_resolve(&window);
    json answer = field(v, "answer");
    if (!answer) {
        CHECK(status.code == TILEPLAN_BAD_ARGUMENT);
        return;
    }
    tileplan_interval interior;
    tileplan_reads reads;
    OK(tileplan_window_interior(&window, &interior));
    OK(tileplan_window_reads(&window, interval(field(v, "tile")), &reads));
    CHECK(OK(status) == get(answer, "outputs") &&
          interior.end - interior.start == get(answer, "interior"));
    CHECK(!memcmp(&reads, numbers(field(answer, "reads")), sizeof reads));
}

static void add_operand(tileplan_nest *nest, size_t number, json operand) {
    json list = field(operand, "dims"), name = field(operand, "role");
    tileplan_dimension *dimensions = allocate(length(list), sizeof *dimensions);
    for (size_t i = 0; i < length(list); i++) {
        json slide = json_object_object_get(at(list, i), "window");
        dimensions[i].follows = slide ? TILEPLAN_FOLLOWS_WINDOW : TILEPLAN_FOLLOWS_AXIS;
        dimensions[i].axis = get(at(list, i), "axis");
        if (slide) dimensions[i].window = window_of(get(at(list, i), "len"), slide);
    }
    tileplan_role role = says(name, "input")    ? TILEPLAN_ROLE_INPUT
                         : says(name, "output") ? TILEPLAN_ROLE_OUTPUT
                                                : TILEPLAN_ROLE_SCRATCH;
    OK(tileplan_nest_operand(nest, number, role, dimensions, length(list), get(operand, "bytes")));
    OK(tileplan_nest_operand_slots(nest, number, get(operand, "slots")));
}

static void tiling(json v) {
    json axes = field(v, "axes"), operands = field(v, "operands");
    size_t rank = length(axes), *extents = allocate(rank, sizeof *extents);
    for (size_t axis = 0; axis < rank; axis++) extents[axis] = number(at(at(axes, axis), 0));
    tileplan_nest nest;
    OK(tileplan_nest_init(&nest, extents, rank));
    OK(tileplan_nest_align(&nest, get(v, "align")));
    OK(tileplan_nest_costs(&nest, get(v, "row_cost"), get(v, "tile_cost")));
    for (size_t axis = 0; axis < rank; axis++)
        OK(tileplan_nest_grain(&nest, axis, number(at(at(axes, axis), 1))));
    for (size_t i = 0; i < length(operands); i++) add_operand(&nest, i, at(operands, i));

    tileplan_tiling tiling;
    tileplan_status status = tileplan_tiling_fit(&tiling, &nest, get(v, "budget"));
    if (!field(v, "cost")) {
        CHECK(status.code == TILEPLAN_DOES_NOT_FIT && status.len > get(v, "budget"));
        OK(tileplan_tiling_fit(&tiling, &nest, status.len));
        return;
    }
    OK(status);
    tileplan_summary found, again;
    OK(tileplan_tiling_summary(&tiling, &found));
    CHECK(found.cost == get(v, "cost") && found.footprint <= get(v, "budget"));
    OK(tileplan_tiling_init(&tiling, &nest, found.sizes, found.rank, found.order, found.order_len));
    OK(tileplan_tiling_summary(&tiling, &again));
    CHECK(!memcmp(&found, &again, sizeof found));
}

const vector_file block_files[] = {
    {"shards", shards}, {"reshard", reshard}, {"mesh", mesh}, {"transfers", transfers},
    {"window", window}, {"tiling", tiling},   {NULL, NULL},
};
