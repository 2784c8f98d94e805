/* Adds and lists markers. */
#include "server/store/markers.h"
#include "proto/wire/keys.h"
#include "server/service/core/note_codec.h"
#include "server/service/methods/found.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/note_filter.h"
#include <stdlib.h>

#define MARKER_EFFORT 2
#define BYTES_IN_AN_EFFORT 64

struct listing {
    struct job job;
    struct call *call; /* of this slice */
    struct note_filter filter;
    int64_t cursor;
    struct found found;
};

enum rpc_error method_mark(struct call *call) {
    slice text = object_text(call->arguments);
    if (!slice_trim(text).len) return REFUSE(call, RPC_BAD_REQUEST, "A marker needs some text.");
    struct marker marker = instance_mark(call->instance, text, call_source(call));
    note_pack_marker(call->out, &marker);
    call->effort += 8;
    return RPC_OK;
}

static bool take(const struct marker *marker, void *context) {
    struct listing *listing = context;
    struct call *call = listing->call;
    const struct note_filter *filter = &listing->filter;
    call->effort += MARKER_EFFORT + marker->text.len / BYTES_IN_AN_EFFORT;
    bool is_past_end = listing->found.backwards ? marker->id <= filter->after : marker->id >= filter->before;
    if (is_past_end) return false;
    if (!note_filter_passes(filter, marker->id, marker->run, marker->time_us)) return true;
    if (!phrase_is_in(&filter->phrase, call, marker->text) &&
        !phrase_is_in(&filter->phrase, call, marker->source))
        return true;
    note_pack_marker(&listing->found.packed, marker);
    return found_keep(&listing->found);
}

static int walk(struct listing *listing, struct store *store, const struct timeline *timeline) {
    if (listing->found.backwards)
        return markers_walk_back(store, timeline, 0, &listing->cursor, take, listing);
    return markers_walk(store, timeline, 0, &listing->cursor, take, listing);
}

static enum rpc_error list_slice(struct job *job, struct call *call, bool *done) {
    struct listing *listing = (struct listing *)job;
    listing->call = call;
    int status = 1;
    while (status > 0 && !call_is_spent(call)) status = walk(listing, call->store, call->instance->timeline);
    if (status < 0) return call_storage_error(call);
    *done = !status;
    if (!*done) return RPC_OK;
    struct map result = map_open(call->out);
    found_pack(&listing->found, map_key(result, KEY_MARKERS));
    map_bool(result, KEY_MORE, listing->found.more);
    return RPC_OK;
}

static void free_listing(struct job *job) {
    found_free(&((struct listing *)job)->found);
    free(job);
}

enum rpc_error method_markers(struct call *call) {
    struct found found = {.backwards = object_bool(OPTION(call, newest))};
    enum rpc_error error = call_page_limit(call, &found.limit);
    if (error) return error;
    struct listing *listing = malloc(sizeof *listing);
    if (!listing) return REFUSE_NO_MEMORY(call);
    *listing = (struct listing){.job = {.step = list_slice, .free = free_listing}, .found = found};
    note_filter_read(call, &listing->filter);
    listing->cursor = found.backwards ? -listing->filter.before : listing->filter.after;
    call->session->job = &listing->job;
    return RPC_OK;
}
