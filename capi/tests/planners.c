// Every planner's call with each of its arguments spoiled, and the answers that no vector has.
#include "spoil.h"

typedef tileplan_interval interval;
static const uint64_t weights[] = {8, 1, 1};
static const size_t shape[] = {4, 6};

static bool is(interval found, size_t start, size_t end) {
    return found.start == start && found.end == end;
}

static void messages(void) {
    tileplan_status zero = tileplan_balanced(10, 0, 1, NULL, 0);
    FAILS(zero, TILEPLAN_BAD_ARGUMENT, "`parts` must be at least 1");
    FAILS(tileplan_balanced(10, 2, 1, NULL, 2), TILEPLAN_BAD_POINTER, "`table` must not be null");
    CHECK(FAILS(tileplan_balanced(10, 2, 1, NULL, 0), TILEPLAN_TABLE_TOO_SHORT,
                "the table is too short: a length of 2 is enough") == 2);
    CHECK(!strcmp(message_of((tileplan_status){0}), "no error"));
    size_t needed = sizeof "`parts` must be at least 1";
    EACH_FAULT(tileplan_message(zero, BYTES(allocate(needed, 1)), CAPACITY(needed)));

    interval untouched[2] = {{7, 7}, {7, 7}};
    CHECK(tileplan_balanced(10, 3, 1, untouched, 2).len == 3 && is(untouched[0], 7, 7));
}

static void splits(void) {
    interval one, three[3];
    size_t number;
    tileplan_worker_share share;
    EACH_FAULT(tileplan_balanced(10, NUMBER(3, 0), NUMBER(1, 0), TABLE(interval, 3)));
    EACH_FAULT(tileplan_balanced_part(10, 3, 1, NUMBER(2, 3), POINTER(&one)));
    EACH_FAULT(tileplan_balanced_owner(10, 3, 1, NUMBER(9, 10), POINTER(&number)));
    EACH_FAULT(tileplan_chunk(10, NUMBER(3, 0), NUMBER(1, 0), TABLE(interval, 3)));
    EACH_FAULT(tileplan_chunk_part(10, 3, 1, NUMBER(2, 3), POINTER(&one)));
    EACH_FAULT(tileplan_chunk_owner(10, 3, 1, NUMBER(9, 10), POINTER(&number)));
    EACH_FAULT(tileplan_spread(10, NUMBER(3, 0), TABLE(interval, 3)));
    EACH_FAULT(tileplan_spread_part(10, 3, NUMBER(2, 3), POINTER(&one)));
    EACH_FAULT(tileplan_spread_owner(10, 3, NUMBER(9, 10), POINTER(&number)));
    EACH_FAULT(tileplan_deal(10, NUMBER(3, 0), NUMBER(1, 0), 2, TABLE(interval, 3)));
    EACH_FAULT(tileplan_deal_part(10, 3, 1, 2, NUMBER(2, 3), POINTER(&one)));
    EACH_FAULT(tileplan_deal_owner(10, 3, 1, 2, NUMBER(9, 10), POINTER(&number)));
    EACH_FAULT(tileplan_cyclic_part(10, 3, NUMBER(1, 0), 0, NUMBER(2, 3), TABLE(interval, 3)));
    EACH_FAULT(
        tileplan_tiles(80, NUMBER(8, 0), NUMBER(8, 7), 4, POINTER(&number), TABLE(interval, 8)));
    EACH_FAULT(tileplan_tiles_part(80, 8, 8, 4, NUMBER(7, 8), POINTER(&one)));
    EACH_FAULT(
        tileplan_workers(10, NUMBER(288, SIZE_MAX), NUMBER(4, 0), TABLE(tileplan_worker_share, 4)));
    EACH_FAULT(tileplan_workers_part(10, 288, 4, NUMBER(3, 4), POINTER(&share)));
    EACH_FAULT(
        tileplan_proportional(20, POINTER(weights), LENGTH(3), NUMBER(1, 0), TABLE(interval, 3)));
    EACH_FAULT(tileplan_bottleneck(POINTER(weights), LENGTH(3), NUMBER(2, 0), TABLE(interval, 2)));
    EACH_FAULT(tileplan_stages(POINTER(weights), POINTER(weights), LENGTH(3), POINTER(weights),
                               POINTER(weights), LENGTH(3), TABLE(interval, 3)));
    EACH_FAULT(
        tileplan_pack(POINTER(weights), LENGTH(3), 2, NUMBER(2, 1), ARENA, TABLE(size_t, 3)));
    EACH_FAULT(tileplan_decreasing(8, NUMBER(3, 5), NUMBER(4, 0), TABLE(interval, 7)));
    EACH_FAULT(tileplan_weighted(POINTER(weights), LENGTH(3), TABLE(interval, 2)));

    OK(tileplan_proportional(20, weights, 3, 1, three, 3));
    CHECK(is(three[0], 0, 16) && is(three[1], 16, 18) && is(three[2], 18, 20));
}

static void matrices(void) {
    const interval region[] = {{8, 10}, {16, 18}, {10, 13}, {18, 21}};
    interval columns;
    size_t number;
    bool are_grids;
    EACH_FAULT(tileplan_rows((interval){57, NUMBER(76, 5)}, NUMBER(10, 0), POINTER(&number),
                             TABLE(interval, 3)));
    EACH_FAULT(
        tileplan_row((interval){12, NUMBER(16, 17)}, 8, POINTER(&number), POINTER(&columns)));
    EACH_FAULT(tileplan_grid(POINTER(region), LENGTH(4), NUMBER(8, 3), POINTER(&number),
                             TABLE(size_t, 2)));
    EACH_FAULT(tileplan_all_grids(POINTER((&(tileplan_intervals){POINTER(region), LENGTH(4)})),
                                  LENGTH(1), NUMBER(8, 0), BYTES(&are_grids)));
}

static uint32_t xorshift(void *context) {
    uint32_t *state = context;
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state ^= *state << 5;
}

static void sparse(void) {
    uint32_t seed = 1;
    tileplan_random random = {xorshift, &seed};
    size_t arena[256], ids[4], slots[2 * 11];
    tileplan_buckets layout = {100, 2, 4, 3, 30};
    EACH_FAULT(tileplan_sparse_ids(random, 4, 1, NUMBER(100, 3), ARENA, TABLE(size_t, 4)));
    EACH_FAULT(tileplan_sparse_buckets(random, layout, ARENA, TABLE(size_t, 22)));
    FAILS(tileplan_sparse_ids((tileplan_random){0}, 4, 1, 4, arena, 256, ids, 4),
          TILEPLAN_BAD_POINTER, "`random.next` must not be null");

    uint32_t before = seed;
    CHECK(tileplan_sparse_ids(random, 4, 1, 4, arena, 256, NULL, 0).len == 4 && seed == before);
    OK(tileplan_sparse_ids(random, 4, 1, 4, arena, 256, ids, 4));
    CHECK((1 << ids[0] | 1 << ids[1] | 1 << ids[2] | 1 << ids[3]) == 30);
    OK(tileplan_sparse_buckets(random, layout, arena, 256, slots, COUNT(slots)));
    for (const size_t *bucket = slots; bucket < slots + COUNT(slots); bucket += 11) {
        size_t elements = 0, indices = 0;
        for (size_t i = 0; i < 7; i++) elements += bucket[i];
        for (size_t i = 7; i < 11; i++) indices += bucket[bucket[i]];
        CHECK(elements == 80 && indices == 50);
    }

    tileplan_vertex_type type, again;
    EACH_FAULT(
        tileplan_vertex_type_parse(BYTES("gradw\xff"), NUMBER(LENGTH(5), 6), POINTER(&type)));
    CHECK(type == TILEPLAN_VERTEX_GRAD_W);
    EACH_FAULT(tileplan_vertex_type_name(ENUM(type), BYTES(allocate(6, 1)), CAPACITY(6)));
    for (type = TILEPLAN_VERTEX_FORWARD; type <= TILEPLAN_VERTEX_GRAD_W_AMP; type++) {
        char name[16];
        OK(tileplan_vertex_type_name(type, name, sizeof name));
        OK(tileplan_vertex_type_parse(name, strlen(name), &again));
        CHECK(again == type);
    }
}

static void views(void) {
    tileplan_view view;
    tileplan_block block = {2, {{1, 3}, {0, 2}}};
    EACH_FAULT(tileplan_view_init(POINTER(&view), POINTER(shape), NUMBER(2, 7)));
    EACH_FAULT(tileplan_view_reshape(POINTER(&view), POINTER(((size_t[]){NUMBER(3, 5), 8})),
                                     NUMBER(2, 7)));
    EACH_FAULT(
        tileplan_view_permute(POINTER(&view), POINTER(((size_t[]){NUMBER(1, 0), 0})), LENGTH(2)));
    EACH_FAULT(tileplan_view_slice(POINTER(&view), NUMBER(1, 2), (interval){1, NUMBER(3, 4)}));
    EACH_FAULT(tileplan_view_block(POINTER(&view), POINTER(&block)));
    CHECK(view.rank == 2 && view.shape[0] == 2 && view.shape[1] == 2 && view.offset == 9);
    CHECK(view.strides[0] == 1 && view.strides[1] == 8);

    block.rank = 7;
    FAILS(tileplan_view_block(&view, &block), TILEPLAN_BAD_ARGUMENT, "`rank` must be at most 6");
    view.rank = 7;
    FAILS(tileplan_view_permute(&view, shape, 2), TILEPLAN_BAD_ARGUMENT,
          "`rank` must be at most 6");
}

static void regions(void) {
    const tileplan_view view = {2, {3, 2}, 0, {1, 3}};
    const interval halves[] = {{0, 3}, {3, 6}},
                   order[] = {{0, 1}, {2, 3}, {4, 5}, {1, 2}, {3, 4}, {5, 6}};
    const tileplan_intervals mapping[] = {{halves, 1}, {halves + 1, 1}}, sorted = {order, 6};
    tileplan_regions found;
    tileplan_region_entry entries[3];
    interval addresses[2];

    EACH_FAULT(tileplan_regions_from_sorted(POINTER(&found), POINTER(&sorted), LENGTH(1),
                                            POINTER(mapping), NUMBER(2, 1), ARENA));
    CHECK(OK(tileplan_regions_elements(&found, 1, NULL, entries, 3)) == 3);
    CHECK(entries[0].region == 0 && is(entries[0].elements, 4, 5));
    CHECK(entries[2].region == 1 && is(entries[2].elements, 5, 6));
    FAILS(tileplan_regions_addresses(&found, 1, NULL, addresses, 2), TILEPLAN_BAD_ARGUMENT,
          "regions made without a layout have no addresses");

    EACH_FAULT(tileplan_regions_by_tile(POINTER(&found), POINTER(&view), POINTER(mapping),
                                        NUMBER(2, 1), ENUM(TILEPLAN_ALIASES_REJECT), ARENA));
    CHECK(OK(tileplan_regions_addresses(&found, 1, NULL, addresses, 2)) == 2);
    CHECK(is(addresses[0], 2, 3) && is(addresses[1], 4, 6));

    EACH_FAULT(tileplan_regions_of_tile(POINTER(&found), POINTER(&view),
                                        POINTER((&(interval){0, NUMBER(4, 7)})), LENGTH(1),
                                        ENUM(TILEPLAN_ALIASES_KEEP_LOWEST), ARENA));
    EACH_FAULT(tileplan_regions_elements(
        STATE(&found), NUMBER(0, 1), OPTIONAL((&(tileplan_work){NUMBER(1, 4), 4, NUMBER(1, 0), 2})),
        TABLE(tileplan_region_entry, 2)));
    EACH_FAULT(tileplan_regions_addresses(STATE(&found), NUMBER(0, 1), NULL, TABLE(interval, 2)));
    CHECK(OK(tileplan_regions_addresses(&found, 0, &(tileplan_work){1, 4, 1, 2}, addresses, 2)) ==
          1);
    CHECK(is(addresses[0], 3, 5));

    // A failed search has written over the arena, so the struct must not go on reading it.
    size_t arena[256];
    CHECK(tileplan_regions_by_tile(&found, &view, mapping, 1, TILEPLAN_ALIASES_REJECT, arena, 256)
              .code);
    FAILS(tileplan_regions_elements(&found, 0, NULL, entries, 3), TILEPLAN_BAD_STATE,
          "`regions` has not been set up");
}

static void shards(void) {
    const size_t mesh[] = {2, 2}, point[] = {3, 1};
    tileplan_sharding rows, columns;
    tileplan_block block;
    tileplan_view view;
    size_t index, owners[2];
    EACH_FAULT(tileplan_sharding_init(
        POINTER(&rows), POINTER(shape), NUMBER(2, 7), POINTER(mesh), NUMBER(2, 7),
        POINTER(
            (&(tileplan_cut){NUMBER(0, 2), NUMBER(0, 2), ENUM(TILEPLAN_RULE_CHUNK), NUMBER(1, 0)})),
        NUMBER(1, 7)));
    OK(tileplan_sharding_init(&columns, shape, 2, mesh, 1,
                              &(tileplan_cut){1, 0, TILEPLAN_RULE_BALANCED, 1}, 1));
    EACH_FAULT(tileplan_best_mesh(POINTER(shape), POINTER(mesh), NUMBER(2, 7), NUMBER(4, 0),
                                  TABLE(size_t, 2)));
    EACH_FAULT(tileplan_sharding_block(STATE(&rows), NUMBER(3, 4), POINTER(&block)));
    EACH_FAULT(tileplan_sharding_view(STATE(&rows), NUMBER(3, 4), POINTER(&view)));
    CHECK(view.shape[0] == 2 && view.shape[1] == 6 && view.offset == 0);
    EACH_FAULT(tileplan_sharding_owners(STATE(&rows), POINTER(point), NUMBER(2, 1), POINTER(&index),
                                        TABLE(size_t, 2)));
    OK(tileplan_sharding_owners(&rows, point, 2, &index, owners, 2));
    CHECK(index == 7 && owners[0] == 2 && owners[1] == 3);
    EACH_FAULT(tileplan_reshard(STATE(&rows), STATE(&columns), ENUM(TILEPLAN_MOVES_INVOLVING),
                                NUMBER(1, 4), TABLE(tileplan_move, 2)));
}

static void placement(void) {
    const tileplan_buffer buffers[] = {
        {10, {0, 2}, 1, false, 0}, {6, {1, 3}, 4, true, 12}, {8, {2, 4}, 4, false, 0}};
    tileplan_placed placed;
    size_t peak;
    EACH_FAULT(tileplan_place(POINTER(buffers), LENGTH(3), SIZE_MAX, 0, ARENA, POINTER(&placed),
                              TABLE(size_t, 3)));

    SIZED_VARIABLES(size_t);
    SIZED(tileplan_place(buffers, 3, 17, TILEPLAN_DEFAULT_EFFORT, arena, arena_len, &placed, table,
                         capacity));
    CHECK(FAILS(status, TILEPLAN_DOES_NOT_FIT,
                "no placement fits the capacity: the best peak reached is 18 bytes") == 18);
    OK(tileplan_place(buffers, 3, 18, TILEPLAN_DEFAULT_EFFORT, arena, arena_len, &placed, table,
                      capacity));
    CHECK(placed.peak == 18 && placed.max_live == 16 && placed.lower_bound == 18 && table[1] == 12);
    EACH_FAULT(tileplan_check_placement(POINTER(buffers), POINTER(table), LENGTH(3), ARENA,
                                        POINTER(&peak)));
    CHECK(peak == 18);
    table[0] = 4;
    FAILS(tileplan_check_placement(buffers, table, 3, arena, arena_len, &peak),
          TILEPLAN_BAD_ARGUMENT, "buffers 0 and 1 share memory while both are alive");
}

int main(void) {
    messages();
    splits();
    matrices();
    sparse();
    views();
    regions();
    shards();
    placement();
    free_all();
    printf("%u bad arguments to planners are refused\n", faults_tried);
}
