#include "tools/fleet/filter.h"

#include "proto/base/wildcard.h"

bool filter_takes_instance(const struct filter *filter, const char *instance) {
    return wildcard_matches(filter->instance, instance);
}

bool filter_takes_origin(const struct filter *filter, const struct origin *origin) {
    return wildcard_matches(filter->machine, origin->machine.text) &&
           wildcard_matches(filter->instance, origin->instance.text);
}

static bool pattern_covers(const char *wide, const char *narrow) {
    return strcmp(wide, "*") == 0 || strcmp(wide, narrow) == 0;
}

bool filter_covers(const struct filter *wide, const struct filter *narrow) {
    if (wide->since_us > narrow->since_us || wide->until_us < narrow->until_us) return false;
    return pattern_covers(wide->machine, narrow->machine) && pattern_covers(wide->instance, narrow->instance);
}
