/* The client's copy of the eight channels. */
#ifndef CLIENT_MIRROR_H
#define CLIENT_MIRROR_H

#include "client/src/events/redirects.h"
#include "proto/model/state_texts.h"
#include "proto/wire/event_codec.h"

struct mirror {
    bool filled;
    struct state state;
    struct state_texts texts;
    struct blobs blobs; /* scratch, for the message being read */
    int64_t config_revision;
    struct name instance;
    struct name roots[CHANNEL_COUNT];
    struct redirects redirects;
};

/* Takes all the memory that states will need. False if there is none. */
bool mirror_init(struct mirror *mirror);
void mirror_free(struct mirror *mirror);

/* Takes a snapshot that is not older than the mirror, or with `replace` any. */
void mirror_load(struct mirror *mirror, const msgpack_object *snapshot, bool replace);

/* Takes the redirects of a subscription's snapshot, however old its states. False if memory ran out. */
bool mirror_load_redirects(struct mirror *mirror, const msgpack_object *snapshot);

/* Takes the event if it is the next. */
void mirror_advance(struct mirror *mirror, const struct event *event);

/* The full tag that a short or full name is redirected to, or nothing. */
static inline slice mirror_new_name(const struct mirror *mirror, int channel, slice name) {
    return redirects_find(&mirror->redirects, mirror->roots, channel, name);
}

/* Whether a full tag of the channel is under a short or full branch, or under that one's new name. */
bool mirror_is_under(const struct mirror *mirror, int channel, slice tag, slice branch);

/* The part of a full tag after the channel's root. It points into the tag. */
slice mirror_short_tag(const struct mirror *mirror, int channel, slice tag);

/* Whether the channel's state is the query, or unless `exactly` is under it. The query may be short, full, an
 * old name or NULL. */
bool mirror_reads_as(const struct mirror *mirror, int channel, const char *query, bool exactly);

#endif
