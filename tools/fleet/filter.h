/* Which runs a collector wants. */
#ifndef FLEET_FILTER_H
#define FLEET_FILTER_H

#include "tools/fleet/message.h"

struct filter {
    const char *machine, *instance; /* patterns that have no wildcard_problem */
    int64_t since_us, until_us;     /* of a run's start; the second is not included */
};

#define FILTER_OF_ALL ((struct filter){"*", "*", INT64_MIN, INT64_MAX})

bool filter_takes_instance(const struct filter *filter, const char *instance);
bool filter_takes_origin(const struct filter *filter, const struct origin *origin);

/* Whether `wide` is sure to pass all that `narrow` does. */
bool filter_covers(const struct filter *wide, const struct filter *narrow);

#endif
