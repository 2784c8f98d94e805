#include "client/src/events/mirror.h"

#include "proto/model/tag.h"
#include "proto/wire/keys.h"
#include "proto/wire/state_codec.h"

#define PLAIN_STATE_BYTES (sizeof(struct name) * 2 * CHANNEL_COUNT)

bool mirror_init(struct mirror *mirror) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        tag_default_root(channel, &mirror->roots[channel]);
    run_clock_init(&mirror->clock, clock_now());
    return state_texts_reserve(&mirror->texts, PLAIN_STATE_BYTES) &&
           state_texts_reserve(&mirror->marked.texts, PLAIN_STATE_BYTES) &&
           state_texts_assign(&mirror->texts, &mirror->state, &mirror->state);
}

void mirror_free(struct mirror *mirror) {
    state_texts_free(&mirror->texts);
    state_texts_free(&mirror->marked.texts);
    blobs_free(&mirror->blobs);
    redirects_free(&mirror->redirects);
}

static gf_result failure(const struct mirror *mirror) {
    return mirror->blobs.kept.failed ? GF_ERR_MEMORY : GF_ERR_DISCONNECTED;
}

/* Before the state moves on to that run. */
static void hear_time(const struct mirror *mirror, struct run_clock *clock, int64_t run, int64_t time_us,
                      int64_t heard_us) {
    if (run == mirror->state.run)
        run_clock_hear(clock, time_us, heard_us);
    else
        run_clock_restart(clock, time_us, heard_us, time_us < mirror->state.time_us);
}

static struct run_clock clock_after(const struct mirror *mirror, const struct state *state,
                                    const msgpack_object *snapshot, int64_t asked_us) {
    const msgpack_object *now = object_get(snapshot, KEY_NOW_US);
    struct run_clock clock = mirror->clock;
    int64_t heard_us = clock_steady_us();
    if (!now) clock = (struct run_clock){.offset_us = clock.offset_us}; /* as from version 0.1.0 */
    if (now && asked_us)
        run_clock_check(&clock, object_int(now), asked_us, heard_us);
    else
        hear_time(mirror, &clock, state->run, now ? object_int(now) : state->time_us, heard_us);
    return clock;
}

gf_result mirror_load(struct mirror *mirror, const msgpack_object *snapshot, bool replace, int64_t asked_us) {
    struct state state;
    blobs_clear(&mirror->blobs);
    if (!state_unpack(snapshot, &mirror->blobs, &state)) return failure(mirror);
    if (state.seq < mirror->state.seq && !replace) return GF_OK;
    struct run_clock clock = clock_after(mirror, &state, snapshot, asked_us);
    if (!state_texts_assign(&mirror->texts, &mirror->state, &state)) return GF_ERR_MEMORY;
    mirror->clock = clock;
    mirror->filled = true;
    mirror->config_revision = object_int(object_get(snapshot, KEY_CONFIG_REVISION));
    name_set(&mirror->instance, object_text(object_get(snapshot, KEY_INSTANCE)));
    const msgpack_object *channels = object_get(snapshot, KEY_CHANNELS);
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++)
        name_set(&mirror->roots[channel], object_text(object_get(object_at(channels, channel), KEY_ROOT)));
    return GF_OK;
}

bool mirror_load_redirects(struct mirror *mirror, const msgpack_object *snapshot) {
    return redirects_load(&mirror->redirects, mirror->roots, object_get(snapshot, KEY_REDIRECTS));
}

/* An event of a newer daemon's channel may still hold the time of ours. */
static bool read_details(struct mirror *mirror, struct event *event, const msgpack_object *object) {
    if (event->channel == NO_CHANNEL) {
        bool is_ours = object_channel(object_get(object, KEY_CHANNEL)) != NO_CHANNEL;
        if (is_ours || !event_time_fits(event->time_us)) return false;
        event->raw = object;
    }
    return event_unpack_details(event, &mirror->blobs) && !mirror->blobs.kept.failed;
}

gf_result mirror_advance(struct mirror *mirror, const struct event *event, const msgpack_object *object,
                         int64_t heard_us) {
    struct event detailed = *event;
    blobs_clear(&mirror->blobs);
    if (event->seq != mirror->state.seq + 1 || !read_details(mirror, &detailed, object))
        return failure(mirror);
    struct run_clock clock = mirror->clock;
    if (detailed.details.jump_us) run_clock_jump(&clock, detailed.details.jump_us);
    hear_time(mirror, &clock, event->run, event->time_us, heard_us);
    if (!state_texts_apply(&mirror->texts, &mirror->state, &detailed)) return GF_ERR_MEMORY;
    mirror->clock = clock;
    /* The configuration's own snapshot brings the redirect, but the old name must not fail in between. */
    if (event->kind == KIND_RENAME && !event->replayed)
        redirects_add(&mirror->redirects, mirror->roots, event->from, event->to);
    return GF_OK;
}

gf_result mirror_mark(struct mirror *mirror) {
    mirror->marked.clock = mirror->clock;
    return state_texts_assign(&mirror->marked.texts, &mirror->marked.state, &mirror->state) ? GF_OK
                                                                                            : GF_ERR_MEMORY;
}

void mirror_take_back(struct mirror *mirror) {
    struct state_texts unwanted = mirror->texts;
    mirror->texts = mirror->marked.texts;
    mirror->state = mirror->marked.state;
    mirror->clock = mirror->marked.clock;
    mirror->marked.texts = unwanted;
}

bool mirror_is_under(const struct mirror *mirror, int channel, slice tag, slice branch) {
    return tag_is_under(tag_short(tag, name_slice(&mirror->roots[channel])), branch) ||
           tag_is_under(tag, branch) || tag_is_under(tag, mirror_new_name(mirror, channel, branch));
}

slice mirror_short_tag(const struct mirror *mirror, int channel, slice tag) {
    return tag_short(tag, name_slice(&mirror->roots[channel]));
}

static inline bool state_matches(const struct mirror *mirror, int channel, slice query, bool exactly) {
    slice state = mirror->state.channels[channel].state;
    size_t root_len = mirror->roots[channel].len;
    slice below_root =
        state.len > root_len && state.ptr[root_len] == '.' ? slice_from(state, root_len + 1) : state;
    if (exactly) return slice_equal_fold(below_root, query) || slice_equal_fold(state, query);
    return tag_is_under(below_root, query) || tag_is_under(state, query);
}

static bool matches_otherwise(const struct mirror *mirror, int channel, slice query, bool exactly) {
    slice renamed = mirror_new_name(mirror, channel, query);
    if (renamed.len && state_matches(mirror, channel, renamed, exactly)) return true;
    struct name tidy;
    return !tag_normalize(query, &tidy) && state_matches(mirror, channel, name_slice(&tidy), exactly);
}

bool mirror_reads_as(const struct mirror *mirror, int channel, const char *query, bool exactly) {
    slice text = slice_of(query);
    if (state_matches(mirror, channel, text, exactly)) return true;
    if (!text.len) return false;
    bool may_be_old_name = mirror->redirects.channels >> channel & 1;
    if (!may_be_old_name && !memchr(query, ' ', text.len)) return false;
    return matches_otherwise(mirror, channel, text, exactly);
}
