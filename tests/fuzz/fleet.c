/* A stream, as [subject, bytes] after [subject, bytes], through the collector. Whatever it holds, each file
 * that comes of it must be a recording that can be read to its end. */
#include "client/analysis/pager.h"
#include "proto/os/folder.h"
#include "proto/wire/frame.h"
#include "tests/support/fuzzing.h"
#include "tests/support/system.h"
#include "tools/fleet/collection.h"
#include <gameflow_embed.h>
#include <stdlib.h>

#define MOST_MESSAGES 32
#define MESSAGES_IN_A_BATCH 3

struct stream {
    size_t count;
    slice subjects[MOST_MESSAGES], messages[MOST_MESSAGES];
};

static void read_stream(slice rest, struct stream *stream) {
    static const struct frame_limits limits = {MIB, 3, 1};
    msgpack_zone *zone = msgpack_zone_new(KIB);
    msgpack_object pair;
    while (stream->count < MOST_MESSAGES &&
           frame_scan(&(struct frame_scanner){0}, rest, &limits) == FRAME_COMPLETE &&
           unpack_next(&rest, zone, &pair)) {
        stream->subjects[stream->count] = object_text(object_at(&pair, 0));
        stream->messages[stream->count++] = object_text(object_at(&pair, 1));
    }
    msgpack_zone_free(zone);
}

static slice find_piece(const struct stream *stream, const struct parcel *parcel, size_t offset) {
    char subject[128];
    snprintf(subject, sizeof subject, "gameflow.parcel.%s.%zu", parcel->digest, offset);
    for (size_t i = 0; i < stream->count; i++)
        if (slice_is(stream->subjects[i], subject)) return stream->messages[i];
    return NO_SLICE;
}

static int fetch(void *stream, const struct parcel *parcel, struct buffer *bytes, struct trouble *trouble) {
    (void)trouble;
    for (slice piece; (piece = find_piece(stream, parcel, bytes->len)).len;) buffer_add_slice(bytes, piece);
    return bytes->len > 0;
}

static bool is_hidden(const char *name) {
    return name[0] == '.';
}

static enum walk_step read_recording(struct walk_entry *entry, void *context) {
    (void)context;
    if (entry->kind != WALK_FILE || strcmp(entry->name, "gaps.log") == 0) return WALK_ON;
    gf_client *file;
    gf_error error;
    gf_options options = {.async_limit = 1, .timeout_ms = 60000, .no_mirror = true, .error = &error};
    struct failure failure = {0};
    if (gf_open_embedded(&options, &(gf_embed_options){.db = entry->path, .read_only = true}, &file)) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    struct run_summary run;
    if (!run_summary_find(file, 0, &run, &failure)) {
        struct pager pager = pager_of_run(file, &run);
        for (struct event event; pager_next_event(&pager, &event, &failure);) continue;
        pager_close(&pager);
    }
    if (failure.result) {
        fprintf(stderr, "%s\n", failure.fault.message);
        abort();
    }
    gf_close(file);
    return WALK_ON;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct stream stream = {0};
    struct buffer folder = {0};
    struct collection collection;
    struct trouble trouble;
    read_stream((slice){(const char *)data, size}, &stream);
    if (!stream.count) return 0;
    if (!system_make_scratch(&folder)) abort();
    collection_open(&collection, buffer_text(&folder), &FILTER_OF_ALL,
                    (struct parcel_source){fetch, &stream});
    for (size_t i = 0; i < stream.count; i++) {
        int64_t sequence = (int64_t)i + 1;
        if (!slice_begins(stream.subjects[i], "gameflow.parcel."))
            collection_add(&collection, sequence, stream.messages[i]);
        bool ends_batch = sequence % MESSAGES_IN_A_BATCH == 0 || i + 1 == stream.count;
        if (ends_batch && collection_commit(&collection, (struct bookmark){.sequence = sequence}, &trouble))
            abort();
    }
    collection_close(&collection);
    folder_walk(buffer_text(&folder),
                &(struct walk_visitor){.is_hidden = is_hidden, .visit = read_recording});
    system_remove_tree(buffer_text(&folder));
    buffer_free(&folder);
    return 0;
}
