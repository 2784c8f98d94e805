#include "tools/fleet/filter.h"

#include <fnmatch.h>

/* A name with brackets or a backslash in it can be given as it is. */
static bool matches(const char *pattern, const char *name) {
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

bool filter_takes_instance(const struct filter *filter, const char *instance) {
    return matches(filter->instance, instance);
}

bool filter_takes_origin(const struct filter *filter, const struct origin *origin) {
    return matches(filter->machine, origin->machine.text) && matches(filter->instance, origin->instance.text);
}

static bool pattern_covers(const char *wide, const char *narrow) {
    return strcmp(wide, "*") == 0 || strcmp(wide, narrow) == 0;
}

bool filter_covers(const struct filter *wide, const struct filter *narrow) {
    if (wide->since_us > narrow->since_us || wide->until_us < narrow->until_us) return false;
    return pattern_covers(wide->machine, narrow->machine) && pattern_covers(wide->instance, narrow->instance);
}
