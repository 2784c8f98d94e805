/* Deletes pruned events and deleted instances, a few rows at a time. */
#include "server/store/db.h"
#include <stdlib.h>

/* ?1 is the instance and ?2 its oldest kept seq. Each deletes a bounded number of rows, and the next runs
 * only once it has nothing left. A chunk stays while it holds a kept event, as time travel starts from its
 * opening. */
static const char *const sweeps[] = {
    "DELETE FROM chunk_channels WHERE (instance, channel, seq) IN (SELECT instance, channel, seq FROM "
    "chunk_channels "
    "WHERE instance = ?1 AND channel IN (0, 1, 2, 3, 4, 5, 6, 7) AND seq <= ?2 - 256 LIMIT 512)",
    "DELETE FROM chunks WHERE id IN (SELECT id FROM chunks WHERE instance = ?1 AND seq < ?2 AND seq + count "
    "<= ?2 LIMIT 64)",
    "DELETE FROM markers WHERE seq < ?2 - 1 AND id IN (SELECT id FROM markers WHERE instance = ?1 ORDER BY "
    "id LIMIT 256)",
    "DELETE FROM runs WHERE instance = ?1 AND run < (SELECT max(run) FROM "
    "(SELECT run, first_seq FROM runs WHERE instance = ?1 ORDER BY run LIMIT 512) WHERE first_seq <= ?2)",
    "DELETE FROM adoptions WHERE instance = ?1 AND seq < (SELECT max(seq) FROM "
    "(SELECT seq FROM adoptions WHERE instance = ?1 AND seq < ?2 ORDER BY seq LIMIT 512))",
};

void store_prune(struct store *store, struct timeline *timeline, int64_t first_seq) {
    timeline_touch(store, timeline);
    timeline->first_seq = first_seq;
    db_write(store, "UPDATE instances SET first_seq = ? WHERE id = ?",
             PARAMS(INT(first_seq), INT(timeline->id)));
}

bool store_needs_sweep(const struct store *store) {
    return store->needs_sweep;
}

/* Whether nothing was left to delete. */
static bool sweep(struct store *store, const struct timeline *timeline) {
    for (size_t i = 0; i < COUNT_OF(sweeps); i++)
        if (db_write(
                store, sweeps[i],
                PARAMS(INT(timeline->id), INT(timeline->deleted ? SPAN_MAX_NUMBER : timeline->first_seq))))
            return false;
    return true;
}

/* Whether the instance's own row was already gone. Memory forgets it only then, in case a commit fails. */
static bool erase(struct store *store, const struct timeline *timeline) {
    db_write(store, "DELETE FROM runs WHERE instance = ?", PARAMS(INT(timeline->id)));
    db_write(store, "DELETE FROM adoptions WHERE instance = ?", PARAMS(INT(timeline->id)));
    return db_write(store, "DELETE FROM instances WHERE id = ?", PARAMS(INT(timeline->id))) == 0;
}

void store_sweep(struct store *store) {
    struct timeline *timeline = store->deleted;
    store->span_owner = NULL;
    if (timeline) {
        if (!sweep(store, timeline) || !erase(store, timeline)) return;
        store->deleted = timeline->next;
        free(timeline);
        return;
    }
    for (timeline = store->timelines; timeline && !timeline->needs_sweep;) timeline = timeline->next;
    if (timeline)
        timeline->needs_sweep = !sweep(store, timeline);
    else
        store->needs_sweep = false;
}
