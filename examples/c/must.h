#include <stdio.h>
#include <stdlib.h>

#include "tileplan.h"

// The `len` of a call that succeeded. Otherwise it prints the cause and exits.
static inline size_t must(tileplan_status status) {
    if (status.code == TILEPLAN_OK) return status.len;
    char text[TILEPLAN_MESSAGE_CAPACITY];
    if (tileplan_message(status, text, sizeof text).code == TILEPLAN_OK) puts(text);
    exit(1);
}
