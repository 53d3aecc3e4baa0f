// What the tests share. A failed check names its place and ends the program.
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tileplan.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
// The `len` of a call that must succeed.
#define OK(call) succeeded((call), __FILE__, __LINE__)
#define FAILS(call, code, message) failed((call), (code), (message), __FILE__, __LINE__)

// Names the case under way, for the report of a failure.
extern const char *current_case;

void check(bool holds, const char *what, const char *file, int line);
size_t succeeded(tileplan_status status, const char *file, int line);
size_t failed(tileplan_status status, tileplan_code code, const char *message, const char *file,
              int line);
const char *message_of(tileplan_status status);

// Exactly this many entries on the heap, so that the sanitizer sees any overrun.
void *allocate(size_t count, size_t size);
void free_all(void);

// Asks `call` for the sizes of its arena and its table, allocates them, and gives its status.
// `call` takes `arena`, `arena_len`, `table` and `capacity`, which SIZED_VARIABLES declares.
#define SIZED_VARIABLES(type)                                                                      \
    type *table = NULL;                                                                            \
    size_t *arena = NULL, arena_len = 0, capacity = 0;                                             \
    tileplan_status status
#define SIZED(call)                                                                                \
    for (int turn = (capacity = arena_len = 0); turn < 3; turn++) {                                \
        status = (call);                                                                           \
        if (status.code == TILEPLAN_ARENA_TOO_SHORT)                                               \
            arena = allocate(arena_len = status.len, sizeof *arena);                               \
        else if (status.code == TILEPLAN_TABLE_TOO_SHORT)                                          \
            table = allocate(capacity = status.len, sizeof *table);                                \
        else                                                                                       \
            break;                                                                                 \
    }

#endif
