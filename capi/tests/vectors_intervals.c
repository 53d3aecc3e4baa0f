#include "vectors.h"

static void decreasing(json v) {
    tileplan_interval taper = interval(field(v, "taper"));
    SIZED_VARIABLES(tileplan_interval);
    SIZED(tileplan_decreasing(get(v, "steps"), taper.start, taper.end, table, capacity));
    check_sizes(table, OK(status), field(v, "sizes"));
}

static void weighted(json v) {
    json weights = field(v, "weights");
    SIZED_VARIABLES(tileplan_interval);
    SIZED(tileplan_weighted(numbers(weights), length(weights), table, capacity));
    check_sizes(table, OK(status), field(v, "sizes"));
}

static void rows(json v) {
    tileplan_interval flat = interval(field(v, "interval")), columns;
    size_t first, row, width = get(v, "width");
    SIZED_VARIABLES(tileplan_interval);
    SIZED(tileplan_rows(flat, width, &first, table, capacity));
    CHECK(OK(status) == length(field(v, "columns")));
    CHECK(first == (field(v, "first_row") ? get(v, "first_row") : 0));
    for (size_t i = 0; i < status.len; i++)
        CHECK(same(table[i], interval(at(field(v, "columns"), i))));

    bool is_one_row = tileplan_row(flat, width, &row, &columns).code == TILEPLAN_OK;
    CHECK(is_one_row == (status.len == 1));
    CHECK(!is_one_row || (row == first && same(columns, table[0])));
}

static void grid(json v) {
    tileplan_intervals region = intervals(field(v, "region"));
    json expected = field(v, "grid");
    size_t height, width = get(v, "width");
    bool is_grid;
    OK(tileplan_all_grids(&region, 1, width, &is_grid));
    SIZED_VARIABLES(size_t);
    SIZED(tileplan_grid(region.intervals, region.len, width, &height, table, capacity));
    CHECK(is_grid == (expected != NULL) && is_grid == (status.code == TILEPLAN_OK));
    if (!is_grid) return;
    json widths = field(expected, "column_widths");
    CHECK(height == get(expected, "height") && status.len == length(widths));
    for (size_t i = 0; i < status.len; i++) CHECK(table[i] == number(at(widths, i)));
}

static void check_tile(const tileplan_regions *regions, size_t tile, json expected) {
    SIZED_VARIABLES(tileplan_region_entry);
    SIZED(tileplan_regions_elements(regions, tile, NULL, table, capacity));
    size_t entry = 0, len = OK(status);
    for (size_t region = 0; region < length(expected); region++)
        for (size_t i = 0; i < length(at(expected, region)); i++, entry++)
            CHECK(entry < len && table[entry].region == region &&
                  same(table[entry].elements, interval(at(at(expected, region), i))));
    CHECK(entry == len);
}

static void regions(json v) {
    tileplan_view view = strided(field(v, "shape"), v);
    tileplan_intervals *mapping = interval_lists(field(v, "mapping"));
    size_t tiles = length(field(v, "mapping"));
    json expected = field(v, "regions");
    tileplan_regions found;
    SIZED_VARIABLES(char);
    SIZED(tileplan_regions_by_tile(&found, &view, mapping, tiles, TILEPLAN_ALIASES_REJECT, arena,
                                   arena_len));
    if (!expected) {
        CHECK(status.code == TILEPLAN_BAD_ARGUMENT && strstr(message_of(status), "two elements"));
        return;
    }
    OK(status);
    for (size_t tile = 0; tile < tiles; tile++) check_tile(&found, tile, at(expected, tile));
    for (size_t tile = 0; tile < tiles; tile++) {
        SIZED(tileplan_regions_of_tile(&found, &view, mapping[tile].intervals, mapping[tile].len,
                                       TILEPLAN_ALIASES_REJECT, arena, arena_len));
        OK(status);
        check_tile(&found, 0, at(expected, tile));
    }
}

const vector_file interval_files[] = {
    {"decreasing", decreasing}, {"weighted", weighted}, {"rows", rows}, {"grid", grid},
    {"regions", regions},       {NULL, NULL},
};
