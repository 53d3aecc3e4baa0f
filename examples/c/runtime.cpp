// A host runtime that maps a transposed tensor to tiles and their workers, as Graphcore's helpers
// do.
#include <cstdio>
#include <stdexcept>
#include <vector>

#include "tileplan.h"

static size_t check(tileplan_status status) {
    if (status.code == TILEPLAN_OK) return status.len;
    char text[TILEPLAN_MESSAGE_CAPACITY];
    throw std::runtime_error(tileplan_message(status, text, sizeof text).code ? "" : text);
}

// Calls `write` once to learn the size of its table or arena, and again to fill it.
template <class Entry, class Write> static std::vector<Entry> sized(Write write) {
    const tileplan_status asked = write(nullptr, 0);
    std::vector<Entry> entries(asked.len);
    const size_t written = check(write(entries.data(), entries.size()));
    if (asked.code == TILEPLAN_TABLE_TOO_SHORT) entries.resize(written);
    return entries;
}

int main() {
    const size_t channels = 10, inner = 3, tiles = 4, tiles_per_device = 2, workers = 2;

    // splitChannelByGroup
    size_t group;
    auto by_tile = sized<tileplan_interval>([&](tileplan_interval *table, size_t capacity) {
        return tileplan_tiles(channels, 2, tiles, tiles_per_device, &group, table, capacity);
    });
    std::vector<tileplan_intervals> mapping;
    for (auto &tile : by_tile) {
        tile = {tile.start * inner, tile.end * inner};
        mapping.push_back({&tile, 1});
    }

    // getSortedContiguousRegionsByTile, for a tensor that is stored with its channels innermost
    const tileplan_view tensor = {2, {channels, inner}, 0, {1, channels}};
    tileplan_regions regions;
    auto arena = sized<size_t>([&](size_t *arena, size_t len) {
        return tileplan_regions_by_tile(&regions, &tensor, mapping.data(), tiles,
                                        TILEPLAN_ALIASES_REJECT, arena, len);
    });

    // splitRegions
    for (size_t tile = 0; tile < tiles; tile++)
        for (size_t worker = 0; worker < workers; worker++) {
            const tileplan_work work = {worker, workers, 1, 4};
            auto spans = sized<tileplan_interval>([&](tileplan_interval *table, size_t capacity) {
                return tileplan_regions_addresses(&regions, tile, &work, table, capacity);
            });
            std::printf("tile %zu, worker %zu:", tile, worker);
            for (auto span : spans) std::printf(" %zu..%zu", span.start, span.end);
            std::printf("\n");
        }
}
