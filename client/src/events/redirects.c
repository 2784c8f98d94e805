#include "client/src/events/redirects.h"

#include "proto/model/tag.h"

void redirects_free(struct redirects *redirects) {
    table_free(&redirects->new_names);
    arena_free(&redirects->texts);
    *redirects = (struct redirects){0};
}

bool redirects_add(struct redirects *redirects, const struct name roots[CHANNEL_COUNT], slice old_name,
                   slice new_name) {
    if (!old_name.len || !new_name.len) return true;
    slice key = arena_copy(&redirects->texts, old_name);
    slice value = arena_copy(&redirects->texts, new_name);
    redirects->new_names.fold = true;
    if (!key.len || !value.len || !table_put(&redirects->new_names, key, (void *)value.ptr)) return false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (tag_is_below(value, name_slice(&roots[channel]))) redirects->channels |= 1U << channel;
    return true;
}

bool redirects_load(struct redirects *redirects, const struct name roots[CHANNEL_COUNT],
                    const msgpack_object *pairs) {
    redirects_free(redirects);
    for (size_t i = 0; i < object_count(pairs); i++) {
        const msgpack_object *pair = object_at(pairs, i);
        if (!redirects_add(redirects, roots, object_text(object_at(pair, 0)),
                           object_text(object_at(pair, 1))))
            return false;
    }
    return true;
}

slice redirects_find(const struct redirects *redirects, const struct name roots[CHANNEL_COUNT], int channel,
                     slice name) {
    struct name full;
    if (!(redirects->channels >> channel & 1) || tag_expand(name, roots, channel, &full)) return NO_SLICE;
    const char *found = table_find(&redirects->new_names, name_slice(&full));
    /* A full name from before a change of root looks like a short one. */
    if (!found) found = table_find(&redirects->new_names, name);
    return found ? slice_of(found) : NO_SLICE;
}
