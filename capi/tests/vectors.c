// Usage: vectors DIRECTORY
// Checks the expected answers of every planner that the header has.
#define _POSIX_C_SOURCE 200809L
#include "vectors.h"

json field(json object, const char *name) {
    json value = NULL;
    check(json_object_object_get_ex(object, name, &value), name, __FILE__, __LINE__);
    return value;
}

json at(json list, size_t position) {
    CHECK(position < length(list));
    return json_object_array_get_idx(list, position);
}

size_t length(json list) { return json_object_array_length(list); }

uint64_t number(json value) {
    CHECK(json_object_is_type(value, json_type_int));
    return json_object_get_uint64(value);
}

uint64_t get(json object, const char *name) { return number(field(object, name)); }

bool says(json value, const char *text) { return !strcmp(json_object_get_string(value), text); }

size_t *numbers(json list) {
    size_t *values = allocate(length(list), sizeof *values);
    for (size_t i = 0; i < length(list); i++) values[i] = number(at(list, i));
    return values;
}

tileplan_interval interval(json pair) {
    return (tileplan_interval){number(at(pair, 0)), number(at(pair, 1))};
}

tileplan_intervals intervals(json list) {
    tileplan_interval *values = allocate(length(list), sizeof *values);
    for (size_t i = 0; i < length(list); i++) values[i] = interval(at(list, i));
    return (tileplan_intervals){values, length(list)};
}

tileplan_intervals *interval_lists(json lists) {
    tileplan_intervals *values = allocate(length(lists), sizeof *values);
    for (size_t i = 0; i < length(lists); i++) values[i] = intervals(at(lists, i));
    return values;
}

bool same(tileplan_interval a, tileplan_interval b) { return a.start == b.start && a.end == b.end; }

void check_sizes(const tileplan_interval *parts, size_t len, json sizes) {
    size_t part = 0, start = 0;
    for (size_t run = 0; run < length(sizes); run++) {
        size_t repeats = number(at(at(sizes, run), 0)), size = number(at(at(sizes, run), 1));
        for (; repeats > 0; repeats--, start += size)
            CHECK(part < len && same(parts[part++], (tileplan_interval){start, start + size}));
    }
    CHECK(part == len);
}

tileplan_view strided(json shape, json side) {
    tileplan_view view = {.rank = length(shape), .offset = get(side, "offset")};
    for (size_t axis = 0; axis < view.rank; axis++) {
        view.shape[axis] = number(at(shape, axis));
        view.strides[axis] = json_object_get_int64(at(field(side, "strides"), axis));
    }
    return view;
}

static size_t run_file(const char *directory, vector_file file) {
    char path[4096], *line = NULL;
    snprintf(path, sizeof path, "%s/%s.jsonl", directory, file.name);
    FILE *stream = fopen(current_case = path, "r");
    CHECK(stream != NULL);
    size_t cases = 0, room = 0;
    for (; getline(&line, &room, stream) > 0; cases++) {
        json vector = json_tokener_parse(current_case = line);
        file.run(vector);
        json_object_put(vector);
        free_all();
    }
    current_case = "";
    free(line);
    fclose(stream);
    check(cases > 0, file.name, __FILE__, __LINE__);
    return cases;
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    const vector_file *groups[] = {split_files, interval_files, block_files};
    size_t files = 0, cases = 0;
    for (size_t group = 0; group < COUNT(groups); group++)
        for (const vector_file *file = groups[group]; file->name; file++, files++)
            cases += run_file(argv[1], *file);
    printf("%zu cases of %zu planners pass\n", cases, files);
}
