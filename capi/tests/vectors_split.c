#include "vectors.h"

// A split's table, and then each entry and each part's owner by lookup.
#define CLOSED_FORM(name, ...)                                                                     \
    SIZED_VARIABLES(tileplan_interval);                                                            \
    SIZED(tileplan_##name(__VA_ARGS__, table, capacity));                                          \
    size_t len = OK(status);                                                                       \
    for (size_t part = 0, owner; part < len; part++) {                                             \
        tileplan_interval found;                                                                   \
        OK(tileplan_##name##_part(__VA_ARGS__, part, &found));                                     \
        CHECK(same(found, table[part]));                                                           \
        if (found.start == found.end) continue;                                                    \
        OK(tileplan_##name##_owner(__VA_ARGS__, found.end - 1, &owner));                           \
        CHECK(owner == part);                                                                      \
    }

static void balanced(json v) {
    CLOSED_FORM(balanced, get(v, "items"), get(v, "parts"), get(v, "grain"));
    check_sizes(table, len, field(v, "sizes"));
}

static void chunk(json v) {
    CLOSED_FORM(chunk, get(v, "items"), get(v, "parts"), get(v, "grain"));
    check_sizes(table, len, field(v, "sizes"));
}

static void spread(json v) {
    CLOSED_FORM(spread, get(v, "items"), get(v, "parts"));
    check_sizes(table, len, field(v, "sizes"));
}

static void deal(json v) {
    CLOSED_FORM(deal, get(v, "total"), get(v, "max_parts"), get(v, "grain"),
                get(v, "min_per_part"));
    while (len > 0 && table[len - 1].start == table[len - 1].end) len--;
    check_sizes(table, len, field(v, "sizes"));
}

static void tiles(json v) {
    size_t channels = get(v, "channels"), group = get(v, "group"), used;
    size_t per_device = get(v, "tiles_per_device"), count = get(v, "devices") * per_device;
    SIZED_VARIABLES(tileplan_interval);
    SIZED(tileplan_tiles(channels, group, count, per_device, &used, table, capacity));
    check_sizes(table, OK(status), field(v, "sizes"));
    CHECK(used == get(v, "group_used"));
    tileplan_interval found;
    OK(tileplan_tiles_part(channels, group, count, per_device, count / 2, &found));
    CHECK(same(found, table[count / 2]));
}

static void workers(json v) {
    size_t channels = get(v, "channels"), inner = get(v, "inner_size"), count = get(v, "workers");
    SIZED_VARIABLES(tileplan_worker_share);
    SIZED(tileplan_workers(channels, inner, count, table, capacity));
    CHECK(OK(status) == count);
    for (size_t i = 0; i < count; i++) {
        tileplan_worker_share expected = {0, 0, 0}, found;
        if (i < length(field(v, "sizes")))
            expected = (tileplan_worker_share){number(at(field(v, "sizes"), i)),
                                               number(at(field(v, "channel_offsets"), i)),
                                               number(at(field(v, "data_offsets"), i))};
        OK(tileplan_workers_part(channels, inner, count, i, &found));
        CHECK(!memcmp(&table[i], &expected, sizeof found) &&
              !memcmp(&found, &expected, sizeof found));
    }
}

static void cyclic(json v) {
    size_t items = get(v, "items"), parts = get(v, "parts"), grain = get(v, "block");
    SIZED_VARIABLES(tileplan_interval);
    for (size_t part = 0; part < parts; part++) {
        size_t expected = number(at(field(v, "counts"), part)), count = 0;
        // A list of billions of grains is checked by its length.
        if (expected / grain > 10000) {
            status = tileplan_cyclic_part(items, parts, grain, get(v, "first"), part, NULL, 0);
            CHECK(status.code == TILEPLAN_TABLE_TOO_SHORT &&
                  status.len == (expected - 1) / grain + 1);
            continue;
        }
        SIZED(tileplan_cyclic_part(items, parts, grain, get(v, "first"), part, table, capacity));
        for (size_t i = 0; i < OK(status); i++) count += table[i].end - table[i].start;
        CHECK(count == expected);
    }
}

static uint64_t total(json weights, tileplan_interval items) {
    uint64_t sum = 0;
    for (size_t i = items.start; i < items.end; i++) sum += number(at(weights, i));
    return sum;
}

static void bottleneck(json v) {
    json weights = field(v, "weights");
    SIZED_VARIABLES(tileplan_interval);
    SIZED(tileplan_bottleneck(numbers(weights), length(weights), get(v, "parts"), table, capacity));
    uint64_t heaviest = 0, end = 0;
    for (size_t i = 0; i < OK(status); end = table[i++].end) {
        CHECK(table[i].start == end);
        if (total(weights, table[i]) > heaviest) heaviest = total(weights, table[i]);
    }
    CHECK(end == length(weights) && heaviest == get(v, "bottleneck"));
}

static void stages(json v) {
    __extension__ typedef unsigned __int128 wide;
    json costs = field(v, "costs"), speeds = field(v, "speeds"), time = field(v, "time");
    json bytes = field(v, "bytes"), caps = field(v, "caps");
    SIZED_VARIABLES(tileplan_interval);
    SIZED(tileplan_stages(numbers(costs), caps ? numbers(bytes) : NULL, length(costs),
                          numbers(speeds), caps ? numbers(caps) : NULL, length(speeds), table,
                          capacity));
    if (!time) {
        CHECK(status.code == TILEPLAN_DOES_NOT_FIT);
        return;
    }
    size_t end = 0;
    for (size_t i = 0; i < OK(status); end = table[i++].end) {
        CHECK(table[i].start == end && (!caps || total(bytes, table[i]) <= number(at(caps, i))));
        CHECK((wide)total(costs, table[i]) * number(at(time, 1)) <=
              (wide)number(at(time, 0)) * number(at(speeds, i)));
    }
    CHECK(end == length(costs));
}

static void pack(json v) {
    json loads = field(v, "loads");
    size_t parts = get(v, "parts"), most = field(v, "max_items") ? get(v, "max_items") : SIZE_MAX;
    SIZED_VARIABLES(size_t);
    SIZED(tileplan_pack(numbers(loads), length(loads), parts, most, arena, arena_len, table,
                        capacity));
    if (!field(v, "at_most")) {
        CHECK(status.code == TILEPLAN_BAD_ARGUMENT);
        return;
    }
    CHECK(OK(status) == length(loads));
    size_t *sums = allocate(parts, sizeof *sums), *counts = allocate(parts, sizeof *counts);
    for (size_t i = 0; i < length(loads); i++)
        CHECK((sums[table[i]] += number(at(loads, i))) <= get(v, "at_most") &&
              ++counts[table[i]] <= most);
}

const vector_file split_files[] = {
    {"balanced", balanced}, {"chunk", chunk},     {"spread", spread}, {"deal", deal},
    {"tiles", tiles},       {"workers", workers}, {"cyclic", cyclic}, {"bottleneck", bottleneck},
    {"stages", stages},     {"pack", pack},       {NULL, NULL},
};
