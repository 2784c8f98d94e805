#include "client/src/events/mirror.h"

#include "proto/model/tag.h"
#include "proto/wire/keys.h"
#include "proto/wire/state_codec.h"

bool mirror_init(struct mirror *mirror) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        tag_default_root(channel, &mirror->roots[channel]);
    return state_texts_reserve(&mirror->texts, sizeof(struct name) * 2 * CHANNEL_COUNT) &&
           state_texts_assign(&mirror->texts, &mirror->state, &mirror->state);
}

void mirror_free(struct mirror *mirror) {
    state_texts_free(&mirror->texts);
    blobs_free(&mirror->blobs);
    redirects_free(&mirror->redirects);
}

void mirror_load(struct mirror *mirror, const msgpack_object *snapshot, bool replace) {
    struct state state;
    blobs_clear(&mirror->blobs);
    if (!state_unpack(snapshot, &mirror->blobs, &state) || (state.seq < mirror->state.seq && !replace))
        return;
    if (!state_texts_assign(&mirror->texts, &mirror->state, &state)) return;
    mirror->filled = true;
    mirror->config_revision = object_int(object_get(snapshot, KEY_CONFIG_REVISION));
    name_set(&mirror->instance, object_text(object_get(snapshot, KEY_INSTANCE)));
    const msgpack_object *channels = object_get(snapshot, KEY_CHANNELS);
    for (size_t channel = 0; channel < CHANNEL_COUNT; channel++)
        name_set(&mirror->roots[channel], object_text(object_get(object_at(channels, channel), KEY_ROOT)));
}

bool mirror_load_redirects(struct mirror *mirror, const msgpack_object *snapshot) {
    return redirects_load(&mirror->redirects, mirror->roots, object_get(snapshot, KEY_REDIRECTS));
}

void mirror_advance(struct mirror *mirror, const struct event *event) {
    if (event->seq != mirror->state.seq + 1) return;
    struct event detailed = *event;
    blobs_clear(&mirror->blobs);
    if (!event_unpack_details(&detailed, &mirror->blobs)) detailed.details = (struct event_details){0};
    if (!state_texts_apply(&mirror->texts, &mirror->state, &detailed)) return;
    /* The configuration's own snapshot brings the redirect, but the old name must not fail in between. */
    if (event->kind == KIND_RENAME && !event->replayed)
        redirects_add(&mirror->redirects, mirror->roots, event->from, event->to);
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
