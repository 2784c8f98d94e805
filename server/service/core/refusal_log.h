/* Refusals on their way to the store.
 *
 * Recent ones stay in memory, so that a repeat only moves a count. They are written in a transaction of their
 * own, right after a commit, so that neither they nor the events can fail the other. A new one is written
 * before the turn's replies leave, unless it is redundant and no one listens; the rest within a second. What
 * cannot be written is tried again each second.
 *
 * They take 1 MiB, and 4 KiB for each instance. Past that, stored ones are forgotten, and the others are
 * written at once. While that fails, new redundant ones are lost, and past twice as much all new ones. */
#ifndef SERVICE_REFUSAL_LOG_H
#define SERVICE_REFUSAL_LOG_H

#include "proto/base/chain.h"
#include "proto/base/table.h"
#include "server/store/refusals.h"

struct turn;

/* One instance's share. */
struct refusal_list {
    struct timeline *timeline;
    int64_t total;         /* the latest number */
    size_t listeners;      /* subscribers who want redundant refusals too */
    struct chain unstored; /* the entries that are ahead of their rows */
    size_t unstored_count, new_count;
    int64_t due_us; /* by the steady clock */
    struct chain in_queue, in_written;
};

struct refusal_log {
    struct turn *turn;
    struct table open;         /* the entries that take repeats, by all that a repeat has in common */
    struct chain stored;       /* entries that are as their rows, the least recent first */
    struct chain tentative;    /* entries that were judged against states which are not stored yet */
    struct chain waiting, due; /* lists to write within a second, and after the next commit */
    struct chain written;      /* lists with news in the store, for the caller to take */
    size_t bytes, lists;
    bool is_failing;
    struct buffer key;
};

void refusal_log_init(struct refusal_log *log, struct turn *turn);
/* Its lists must have left. */
void refusal_log_free(struct refusal_log *log);

void refusal_log_join(struct refusal_log *log, struct refusal_list *list, struct timeline *timeline,
                      int64_t total);
/* Forgets what the list has not stored. */
void refusal_log_forget(struct refusal_log *log, struct refusal_list *list);
void refusal_log_leave(struct refusal_log *log, struct refusal_list *list);

/* Takes one occurrence, which is the refusal's `latest`, and numbers it. `channel` may be NO_CHANNEL. Returns
 * whether it is new, and no repeat. */
bool refusal_log_add(struct refusal_log *log, struct refusal_list *list, const struct refusal *refusal,
                     int channel, bool is_tentative);

/* Each has the next commit write some: those of a list, of all, and a few of those whose second has passed.
 */
void refusal_log_hasten(struct refusal_log *log, struct refusal_list *list);
void refusal_log_hasten_all(struct refusal_log *log);
void refusal_log_hasten_late(struct refusal_log *log);

/* The steady time by which to call the last of these, or INT64_MAX. */
int64_t refusal_log_deadline(const struct refusal_log *log);

/* Whether a commit is needed to make room. */
bool refusal_log_is_full(const struct refusal_log *log);

/* After a commit: writes what is due. If the commit failed, it forgets what depended on it instead. */
void refusal_log_settle(struct refusal_log *log, bool stored);

#endif
