#include "spoil.h"

unsigned faults_tried;
static size_t due, offered;
static tileplan_code expected;

void start_faults(void) {
    due = offered = 0;
    expected = TILEPLAN_OK;
}

bool is_due(tileplan_code code) {
    if (offered++ != due) return false;
    expected = code;
    return true;
}

void *spoil_pointer(const void *pointer, bool is_required, bool has_alignment, bool is_state) {
    static uint64_t never_set_up[sizeof(tileplan_tiling)];
    if (is_required && is_due(TILEPLAN_BAD_POINTER)) return NULL;
    if (has_alignment && is_due(TILEPLAN_BAD_POINTER)) return (char *)pointer + 1;
    if (is_state && is_due(TILEPLAN_BAD_STATE)) return never_set_up;
    return (void *)pointer;
}

bool judge_fault(tileplan_status status, const char *call, const char *file, int line) {
    current_case = call;
    const char *message = message_of(status);
    check(status.code == expected, message, file, line);
    current_case = "";
    if (expected == TILEPLAN_OK) return false;
    due++, faults_tried++;
    offered = 0;
    expected = TILEPLAN_OK;
    return true;
}
