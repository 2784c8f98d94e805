#include "server/service/core/refusals.h"

#include "proto/base/limits.h"
#include <assert.h>
#include <stdlib.h>

struct buffer *refusals_add(struct refusals *refusals, bool uncommitted) {
    if (!refusals->ring) refusals->ring = calloc(LIMIT_REFUSALS, sizeof *refusals->ring);
    if (!refusals->ring) return NULL;
    struct buffer *slot = &refusals->ring[refusals->count % LIMIT_REFUSALS];
    refusals->count++;
    if (uncommitted) refusals->uncommitted++;
    buffer_clear(slot);
    return slot;
}

void refusals_settle(struct refusals *refusals, bool stored) {
    for (int64_t back = 1; !stored && back <= refusals->uncommitted; back++)
        refusals->ring[(refusals->count - back) % LIMIT_REFUSALS].failed = true;
    refusals->uncommitted = 0;
}

slice refusals_get(const struct refusals *refusals, int64_t index) {
    assert(index >= 0 && index < refusals->count && index >= refusals->count - LIMIT_REFUSALS);
    const struct buffer *slot = &refusals->ring[index % LIMIT_REFUSALS];
    return slot->failed ? NO_SLICE : buffer_slice(slot);
}

void refusals_free(struct refusals *refusals) {
    for (size_t i = 0; refusals->ring && i < LIMIT_REFUSALS; i++) buffer_free(&refusals->ring[i]);
    free(refusals->ring);
}
