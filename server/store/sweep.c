/* Deletes pruned events and deleted instances, a few rows at a time. */
#include "server/store/db.h"

#define ROWS_IN_A_SLICE 64
/* A turn sweeps more than it wrote, so a writer that outruns the sweep is slowed by it. */
#define ROWS_FOR_EACH_WRITTEN 4

/* ?1 is the instance and ?2 its oldest kept seq. Each deletes a bounded number of rows. A chunk stays while
 * it holds a kept event, as time travel starts from its opening. */
static const char *const sweeps[] = {
    "DELETE FROM chunk_channels WHERE (instance, channel, seq) IN (SELECT instance, channel, seq FROM "
    "chunk_channels "
    "WHERE instance = ?1 AND channel IN (0, 1, 2, 3, 4, 5, 6, 7) AND seq <= ?2 - 256 LIMIT 512)",
    "DELETE FROM chunks WHERE id IN (SELECT id FROM chunks WHERE instance = ?1 AND seq < ?2 AND seq + count "
    "<= ?2 LIMIT 64)",
    "DELETE FROM markers WHERE seq < ?2 - 1 AND id IN (SELECT id FROM markers WHERE instance = ?1 ORDER BY "
    "id LIMIT 256)",
    "DELETE FROM refusals WHERE seq < ?2 - 1 AND rowid IN "
    "(SELECT rowid FROM refusals WHERE instance = ?1 ORDER BY number LIMIT 64)",
    "DELETE FROM runs WHERE instance = ?1 AND run < (SELECT max(run) FROM "
    "(SELECT run, first_seq FROM runs WHERE instance = ?1 ORDER BY run LIMIT 512) WHERE first_seq <= ?2)",
    "DELETE FROM adoptions WHERE instance = ?1 AND seq < (SELECT max(seq) FROM "
    "(SELECT seq FROM adoptions WHERE instance = ?1 AND seq < ?2 ORDER BY seq LIMIT 512))",
    "DELETE FROM config_changes WHERE (instance, seq, revision) IN (SELECT instance, seq, revision FROM "
    "config_changes WHERE instance = ?1 AND seq < ?2 - 1 LIMIT 512)",
};

void store_prune(struct store *store, struct timeline *timeline, int64_t first_seq) {
    timeline_touch(store, timeline);
    timeline->first_seq = first_seq;
    db_write(store, "UPDATE instances SET first_seq = ? WHERE id = ?",
             PARAMS(INT(first_seq), INT(timeline->id)));
}

bool store_needs_sweep(const struct store *store) {
    return store->needs_sweep || store->tag_sweep.marks;
}

/* Returns the rows deleted: 0 once nothing is left, or after a failure. */
static int64_t sweep_rows(struct store *store, int64_t instance, int64_t first_seq) {
    int64_t deleted = 0;
    for (size_t i = 0; i < COUNT_OF(sweeps); i++)
        deleted += db_write(store, sweeps[i], PARAMS(INT(instance), INT(first_seq)));
    return store->doomed ? 0 : deleted;
}

static int64_t sweep_deleted(struct store *store, int64_t instance) {
    int64_t deleted = sweep_rows(store, instance, STORE_MAX_NUMBER);
    if (deleted) return deleted;
    db_write(store, "DELETE FROM runs WHERE instance = ?", PARAMS(INT(instance)));
    db_write(store, "DELETE FROM adoptions WHERE instance = ?", PARAMS(INT(instance)));
    db_write(store, "DELETE FROM refusal_totals WHERE instance = ?", PARAMS(INT(instance)));
    db_write(store, "DELETE FROM histories WHERE instance = ?", PARAMS(INT(instance)));
    db_write(store, "DELETE FROM instances WHERE id = ?", PARAMS(INT(instance)));
    return 5;
}

/* Each of these returns what is left of the budget, so more than 0 means that it has finished. */
static int64_t sweep_deleted_instances(struct store *store, int64_t budget) {
    while (budget > 0 && !store->doomed) {
        int64_t instance = db_number(store, "SELECT id FROM instances WHERE name IS NULL LIMIT 1", NULL, 0);
        if (instance <= 0) break;
        budget -= sweep_deleted(store, instance) + 1;
    }
    return budget;
}

static int64_t sweep_pruned_events(struct store *store, int64_t budget) {
    while (!chain_is_empty(&store->unswept) && budget > 0 && !store->doomed) {
        struct timeline *timeline = CHAIN_ITEM(store->unswept.next, struct timeline, in_unswept);
        int64_t deleted = sweep_rows(store, timeline->id, timeline->first_seq);
        if (!deleted) chain_remove(&timeline->in_unswept);
        budget -= deleted + 1;
    }
    return budget;
}

void store_sweep(struct store *store) {
    int64_t budget = ROWS_IN_A_SLICE + ROWS_FOR_EACH_WRITTEN * store->rows_written;
    store->block_owner = NULL;
    /* Tags have a budget of their own, so that neither kind of work can starve the other. */
    for (int64_t left = budget; left > 0 && store->tag_sweep.marks && !store->doomed;)
        left -= tag_sweep_step(store) + 1;
    if (store->needs_sweep) {
        store->is_sweeping = true;
        store->needs_sweep = sweep_pruned_events(store, sweep_deleted_instances(store, budget)) <= 0;
        if (!store->needs_sweep) tag_sweep_consider(store);
    }
    store->rows_written = 0;
}

void sweep_again(struct store *store) {
    for (struct timeline *timeline = store->timelines; timeline; timeline = timeline->next)
        if (timeline->first_seq > 1) chain_add(&store->unswept, &timeline->in_unswept);
    store->needs_sweep = true;
}
