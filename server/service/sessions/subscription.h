/* Subscriptions. Each is only a cursor into the stored history: one that keeps up shares a page that is
 * encoded once for all, and one that falls behind reads its own pages when its connection has room again. */
#ifndef SERVICE_SUBSCRIPTION_H
#define SERVICE_SUBSCRIPTION_H

#include "server/service/sessions/note_feed.h"

/* The events that are being given out. It is kept, so that a steady stream of them allocates nothing. */
struct event_page {
    struct buffer events, index, notes[2];
};
void event_page_free(struct event_page *page);

/* Subscribes to the events of the session's instance that follow `after`, under the id that follows its
 * `last_subscription`. Fails if memory ran out. */
int subscription_begin(struct session *session, const struct filter *filter, const struct note_choice *notes,
                       int64_t after);
/* Both are false if the session has no such subscription. */
bool subscription_change(struct session *session, int64_t id, const struct note_choice *notes);
bool subscription_end(struct session *session, int64_t id);
void subscriptions_end(struct session *session);

/* After a commit: says that the instance has new refusals or markers. */
void subscriptions_wake_notes(struct instance *instance);
/* Then gives those, and its events after `seq`, to the subscribers that keep up. */
void subscriptions_publish(struct sessions *sessions, struct instance *instance, int64_t seq);

/* Owes a new snapshot to the subscribers of one instance, or with NULL of all. */
void subscriptions_announce_config(struct sessions *sessions, const struct instance *only);

bool subscriptions_lag(const struct session *session);

/* One slice of reading for those of the session that lag. Needs a store with no uncommitted events. Fails if
 * they cannot be read. */
int subscriptions_catch_up(struct session *session);

#endif
