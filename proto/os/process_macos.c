#include "proto/os/process.h"

const char process_url_opener[] = "open";

/* macOS has no such tie. A stop that can be caught is still passed on, by process_relay_stops. */
void process_tie_children(bool tied) {
    (void)tied;
}
