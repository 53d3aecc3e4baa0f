// The least firmware that calls one split. Without SPLIT, it is what that firmware costs anyway.
#include "tileplan.h"

tileplan_interval table[16];
volatile size_t argument = 4;

int main(void) {
#ifdef SPLIT
    return (int)SPLIT.code;
#else
    return 0;
#endif
}
