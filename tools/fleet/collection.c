#include "tools/fleet/collection.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define BATCH_BYTES (8 * MIB)

struct entry {
    int64_t sequence;
    bool is_done; /* filed, or passed over */
    struct message message;
    char content[];
};

void collection_open(struct collection *collection, const char *folder, const struct filter *filter,
                     struct parcel_source parcels) {
    *collection = (struct collection){
        .filing = {.filter = *filter, .recorder.archive = &collection->archive, .configs.source = parcels}};
    archive_open(&collection->archive, folder);
    ledger_set_filter(collection->archive.ledger, filter);
}

static struct entry **entries_of(const struct collection *collection, size_t *count) {
    *count = BUFFER_COUNT(&collection->batch, struct entry *);
    return BUFFER_ITEMS(&collection->batch, struct entry *);
}

static void empty_batch(struct collection *collection) {
    size_t count;
    struct entry **entries = entries_of(collection, &count);
    for (size_t i = 0; i < count; i++) free(entries[i]);
    buffer_clear(&collection->batch);
    collection->batch_bytes = 0;
}

void collection_close(struct collection *collection) {
    empty_batch(collection);
    buffer_free(&collection->batch);
    buffer_free(&collection->filing.notices);
    configs_free(&collection->filing.configs);
    archive_close(&collection->archive);
}

static void pass_over(struct collection *collection, int64_t sequence, const char *why) {
    filing_note_gap(&collection->filing, "Message %" PRId64 " of the stream is passed over. %s", sequence,
                    why);
}

bool collection_add(struct collection *collection, int64_t sequence, slice bytes) {
    struct message message;
    enum message_status status = message_unpack(bytes, &message);
    if (status == MESSAGE_TOO_NEW) return false;
    if (status) pass_over(collection, sequence, "It is malformed.");
    if (status || !filter_takes_origin(&collection->filing.filter, &message.origin)) return true;
    size_t size = sizeof(struct entry) + message.content.len;
    struct entry *entry = must_exist(malloc(size));
    *entry = (struct entry){.sequence = sequence, .message = message};
    if (message.content.len) memcpy(entry->content, message.content.ptr, message.content.len);
    entry->message.content.ptr = entry->content;
    buffer_add(&collection->batch, (const void *)&entry, sizeof(struct entry *));
    must_hold(&collection->batch);
    collection->batch_bytes += size;
    return true;
}

bool collection_is_full(const struct collection *collection) {
    return collection->batch_bytes + collection->filing.notices.len >= BATCH_BYTES;
}

static int compare_numbers(int64_t a, int64_t b) {
    if (a == b) return 0;
    return a < b ? -1 : 1;
}

static int compare_origins(const struct entry *first, const struct entry *second) {
    const struct origin *a = &first->message.origin, *b = &second->message.origin;
    int order = strcmp(a->history, b->history);
    if (!order) order = strcmp(a->machine.text, b->machine.text);
    if (!order) order = strcmp(a->instance.text, b->instance.text);
    return order ? order : compare_numbers(a->branch, b->branch);
}

static int compare_entries(const void *first, const void *second) {
    const struct entry *a = *(struct entry *const *)first, *b = *(struct entry *const *)second;
    int order = compare_origins(a, b);
    return order ? order : compare_numbers(a->sequence, b->sequence);
}

/* Files the messages of one history, all or none. One that does not fit is done with from then on. */
static enum filing_result try_history(struct collection *collection, struct entry **entries, size_t count,
                                      struct trouble *trouble) {
    struct filing *filing = &collection->filing;
    struct tally tally = filing->tally;
    size_t noticed = filing->notices.len;
    ledger_mark(collection->archive.ledger);
    for (size_t i = 0; i < count; i++) {
        enum filing_result result =
            entries[i]->is_done ? FILED : filing_take(filing, &entries[i]->message, trouble);
        if (result == FILED) continue;
        recorder_abandon(&filing->recorder);
        ledger_undo(collection->archive.ledger);
        filing->tally = tally;
        filing->notices.len = noticed;
        entries[i]->is_done = result == FILING_MISFIT;
        if (result == FILING_MISFIT) pass_over(collection, entries[i]->sequence, trouble->fault.message);
        return result;
    }
    recorder_close(&filing->recorder);
    ledger_keep(collection->archive.ledger);
    for (size_t i = 0; i < count; i++) entries[i]->is_done = true;
    return FILED;
}

static void tell_of_gaps(struct collection *collection) {
    slice lines = must_hold(&collection->filing.notices);
    if (lines.len) archive_log(&collection->archive, lines);
    while (lines.len) {
        size_t length = (size_t)((const char *)memchr(lines.ptr, '\n', lines.len) - lines.ptr);
        fprintf(stderr, "gameflow: %.*s\n", (int)length, lines.ptr);
        lines = slice_from(lines, length + 1);
    }
    buffer_clear(&collection->filing.notices);
}

int collection_commit(struct collection *collection, struct bookmark bookmark, struct trouble *trouble) {
    size_t count;
    struct entry **entries = entries_of(collection, &count);
    if (count) qsort((void *)entries, count, sizeof(struct entry *), compare_entries);
    configs_forget_losses(&collection->filing.configs);
    for (size_t first = 0; first < count;) {
        size_t end = first + 1;
        while (end < count && compare_origins(entries[first], entries[end]) == 0) end++;
        enum filing_result result = try_history(collection, entries + first, end - first, trouble);
        if (result == FILING_TROUBLE) return -1;
        if (result == FILED) first = end;
    }
    /* Before the commit: a kill between the two has them told twice, and not never. */
    tell_of_gaps(collection);
    ledger_set_bookmark(collection->archive.ledger, bookmark);
    archive_commit(&collection->archive);
    empty_batch(collection);
    return 0;
}
