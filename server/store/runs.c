#include "server/store/runs.h"

#include "server/store/walk.h"

void runs_add(struct store *store, const struct timeline *timeline, const struct run *run) {
    db_write(store, "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?)",
             PARAMS(INT(timeline->id), INT(run->run), INT(run->first_seq), INT(run->time_us),
                    TEXT(run->label), TEXT(run->source)));
}

static int walk_runs(struct store *store, const struct timeline *timeline, int64_t *after, size_t rows,
                     bool (*visit)(const struct run *, void *), void *context) {
    sqlite3_stmt *row = db_query(
        store,
        "SELECT run, time_us, first_seq, label, source, coalesce((SELECT first_seq - 1 FROM runs AS next "
        "WHERE next.instance = ?1 AND next.run > runs.run ORDER BY next.run LIMIT 1), ?3) "
        "FROM runs WHERE instance = ?1 AND run > ?2 AND run <= ?4 ORDER BY run",
        PARAMS(INT(timeline->id), INT(*after), INT(timeline->head.seq), INT(timeline->head.run)));
    struct walk walk = {row, after, rows, 0};
    while (walk_on(store, &walk)) {
        struct run run = {.run = walk_count(row, 0),
                          .time_us = walk_count(row, 1),
                          .first_seq = walk_count(row, 2),
                          .label = walk_note(row, 3),
                          .source = walk_note(row, 4),
                          .last_seq = walk_count(row, 5)};
        run.pruned = run.first_seq < timeline->first_seq;
        if (run.pruned) run.first_seq = timeline->first_seq;
        if (run.last_seq > timeline->head.seq) run.last_seq = timeline->head.seq;
        if (run.first_seq > timeline->head.seq + 1) continue;
        bool gone = run.pruned && run.last_seq < run.first_seq && run.run != timeline->head.run;
        if (!gone && !visit(&run, context)) break;
    }
    return walk_end(&walk);
}

int runs_walk(struct store *store, const struct timeline *timeline, int64_t *after,
              bool (*visit)(const struct run *, void *), void *context) {
    return walk_runs(store, timeline, after, ROWS_IN_A_WALK, visit, context);
}

static bool keep_first(const struct run *run, void *found) {
    *(struct run *)found = *run;
    return false;
}

int runs_find(struct store *store, const struct timeline *timeline, int64_t number, struct run *run) {
    *run = (struct run){0};
    if (number < 1) return 0;
    if (walk_runs(store, timeline, &(int64_t){number - 1}, 1, keep_first, run) < 0) return -1;
    run->label = run->source = NO_SLICE;
    return run->run == number;
}
