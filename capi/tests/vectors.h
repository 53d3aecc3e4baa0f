// Reading a case of tests/data, whose README gives the fields.
#ifndef VECTORS_H
#define VECTORS_H

#include <json.h>

#include "check.h"

// JSON's null is a null pointer.
typedef json_object *json;

typedef struct {
    const char *name;
    void (*run)(json);
} vector_file;

// Each ends with a null name.
extern const vector_file split_files[], interval_files[], block_files[];

json field(json object, const char *name);
json at(json list, size_t position);
size_t length(json list);
uint64_t number(json value);
uint64_t get(json object, const char *name);
bool says(json value, const char *text);
// `size_t` is `uint64_t` on the hosts that run these tests.
size_t *numbers(json list);
tileplan_interval interval(json pair);
tileplan_intervals intervals(json list);
tileplan_intervals *interval_lists(json lists);
bool same(tileplan_interval a, tileplan_interval b);
// The parts adjoin from 0, and have these run-length coded sizes.
void check_sizes(const tileplan_interval *parts, size_t len, json sizes);
tileplan_view strided(json shape, json strides_and_offset);

#endif
