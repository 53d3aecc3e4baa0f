#include "check.h"

const char *current_case = "";

void check(bool holds, const char *what, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s\n%s\n", file, line, what, current_case);
    exit(1);
}

const char *message_of(tileplan_status status) {
    static char text[TILEPLAN_MESSAGE_CAPACITY];
    tileplan_status written = tileplan_message(status, text, sizeof text);
    CHECK(written.code == TILEPLAN_OK && written.len == strlen(text) + 1);
    return text;
}

size_t succeeded(tileplan_status status, const char *file, int line) {
    if (status.code != TILEPLAN_OK) check(false, message_of(status), file, line);
    return status.len;
}

size_t failed(tileplan_status status, tileplan_code code, const char *message, const char *file,
              int line) {
    const char *found = message_of(status);
    check(status.code == code && strcmp(found, message) == 0, found, file, line);
    return status.len;
}

static void **blocks;
static size_t block_count;

void *allocate(size_t count, size_t size) {
    blocks = realloc(blocks, (block_count + 1) * sizeof *blocks);
    CHECK(blocks != NULL);
    return blocks[block_count++] = calloc(count, size);
}

void free_all(void) {
    while (block_count > 0) free(blocks[--block_count]);
}
