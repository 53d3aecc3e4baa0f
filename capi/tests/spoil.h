// Makes a valid call once for each way of spoiling one of its arguments, and then as it stands.
#ifndef SPOIL_H
#define SPOIL_H

#include "check.h"

#define EACH_FAULT(call) for (start_faults(); judge_fault((call), #call, __FILE__, __LINE__);)

// Mark the arguments with these.
#define POINTER(pointer) spoil_pointer((pointer), true, true, false)
#define OPTIONAL(pointer) spoil_pointer((pointer), false, true, false)
#define BYTES(pointer) spoil_pointer((pointer), true, false, false)
#define STATE(pointer) spoil_pointer((pointer), true, true, true)
#define ENUM(value) (is_due(TILEPLAN_BAD_ENUM) ? 99 : (value))
#define LENGTH(len) (is_due(TILEPLAN_BAD_POINTER) ? SIZE_MAX : (len))
// A number, and one that must be refused.
#define NUMBER(good, bad) (is_due(TILEPLAN_BAD_ARGUMENT) ? (bad) : (good))
// A table and its capacity, of which exactly `needed` entries are used.
#define TABLE(type, needed) POINTER(allocate(needed, sizeof(type))), CAPACITY(needed)
#define CAPACITY(needed) (is_due(TILEPLAN_TABLE_TOO_SHORT) ? (needed)-1 : LENGTH(needed))
#define ARENA                                                                                      \
    POINTER(allocate(4096, sizeof(size_t))), (is_due(TILEPLAN_ARENA_TOO_SHORT) ? 1 : LENGTH(4096))

void start_faults(void);
bool judge_fault(tileplan_status status, const char *call, const char *file, int line);
bool is_due(tileplan_code code);
void *spoil_pointer(const void *pointer, bool is_required, bool has_alignment, bool is_state);
extern unsigned faults_tried;

#endif
