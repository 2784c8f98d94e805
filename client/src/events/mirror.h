/* The client's copy of the eight channels. */
#ifndef CLIENT_MIRROR_H
#define CLIENT_MIRROR_H

#include "client/src/events/redirects.h"
#include "client/src/events/run_clock.h"
#include "proto/model/state_texts.h"
#include "proto/wire/event_codec.h"
#include <gameflow.h>

struct mirror {
    bool filled;
    struct state state;
    struct state_texts texts;
    struct run_clock clock;
    struct {
        struct state state;
        struct state_texts texts;
        struct run_clock clock;
    } marked;           /* for mirror_take_back */
    struct blobs blobs; /* scratch, for the message being read */
    int64_t config_revision;
    struct name instance;
    struct name roots[CHANNEL_COUNT];
    struct redirects redirects;
};

/* Takes all the memory that plain states will need. False if there is none. */
bool mirror_init(struct mirror *mirror);
void mirror_free(struct mirror *mirror);

/* Those that give a result leave the mirror as it was if they fail: with GF_ERR_MEMORY, or with
 * GF_ERR_DISCONNECTED for a message that cannot be read. It is then behind until it is loaded again. */

/* Takes a snapshot that is not older than the mirror, or with `replace` any. `asked_us` is the steady time
 * before the request that it answers, or 0. */
gf_result mirror_load(struct mirror *mirror, const msgpack_object *snapshot, bool replace, int64_t asked_us);

/* Takes the redirects of a subscription's snapshot, however old its states. False if memory ran out. */
bool mirror_load_redirects(struct mirror *mirror, const msgpack_object *snapshot);

/* Takes the next event, which was read from `object` by the steady time `heard_us`. */
gf_result mirror_advance(struct mirror *mirror, const struct event *event, const msgpack_object *object,
                         int64_t heard_us);

/* So that a move of several events is taken whole or not at all: notes where the mirror is, and returns there
 * once. */
gf_result mirror_mark(struct mirror *mirror);
void mirror_take_back(struct mirror *mirror);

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
