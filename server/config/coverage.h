/* Which entries of the rules' `allow` and `always_allow` lists some transitions exercise. */
#ifndef CONFIG_COVERAGE_H
#define CONFIG_COVERAGE_H

#include "server/flow/rules.h"

/* Zero-initialise, then set `rules`. */
struct coverage {
    const struct rules *rules;
    struct table exercised;
    struct arena arena; /* arena.failed tells of any failed allocation */
};

/* Notes a set that the rules allow. The tags are full and redirected. */
void coverage_note(struct coverage *coverage, slice from, slice to);

struct coverage_entry {
    int channel;
    const char *from, *to; /* short; `from` may be a branch key */
    struct origin origin;
    bool exercised;
};

typedef void coverage_visitor(const struct coverage_entry *entry, void *context);

/* Visits each entry that could be exercised. */
void coverage_each(const struct coverage *coverage, coverage_visitor *visit, void *context);

void coverage_free(struct coverage *coverage);

#endif
