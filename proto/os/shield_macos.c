/* macOS sends these signals to the process and not to the thread, so no mask can keep them from the program.
 * Instead each socket and pipe is told to raise no SIGPIPE. SIGXFSZ gets through, and there are no leases. */
#include "proto/os/shield.h"

struct shield shield_raise(void) {
    return (struct shield){0};
}

void shield_lower(struct shield shield) {
    (void)shield;
}
