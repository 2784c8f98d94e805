/* What `gameflow publish` or `gameflow collect` passes on. That has checked each value, and turned times and
 * durations into microseconds. A text that was not given is NULL. */
#ifndef FLEET_SETTINGS_H
#define FLEET_SETTINGS_H

#include "tools/fleet/filter.h"

struct settings {
    const char *folder; /* to collect into; without one, it publishes */
    bool only_checks;   /* that the files for NATS can be used */

    const char *nats, *stream;
    const char *creds, *login, *ca, *cert, *key; /* files */
    int64_t replicas, max_age_us;                /* of a stream that has to be made */

    const char *address, *db;
    const char *machine;
    struct filter filter;

    bool once, json;
    int64_t interval_us;
    int64_t timeout_us; /* how long `once` bears with getting nowhere */
};

/* Quits on a mistake. */
struct settings settings_read(int argc, char **argv);

#endif
