/* No failure raises a signal here. */
#include "proto/os/shield.h"

struct shield shield_raise(void) {
    return (struct shield){0};
}

void shield_lower(struct shield shield) {
    (void)shield;
}
