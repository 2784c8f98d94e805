#include "tools/fleet/stretch.h"

#include "proto/wire/event_block.h"

#define BLOCK_EVENTS 8192
#define PAGE_NOTES 256

struct reading {
    struct stretch *stretch;
    struct source *source;
    const gf_value *run;
    gf_value *opening, *markers, *refusals, *revisions; /* answers */
    struct trouble *trouble;
};

static int ask(const struct reading *reading, const char *method, gf_builder *options, gf_value **answer) {
    return source_ask(reading->source, method, options, answer, reading->trouble);
}

/* Those that are nil or empty say nothing. */
static void pack_keys(struct map map, const gf_value *from, const char *const *keys) {
    for (; *keys; keys++) {
        const gf_value *value = gf_value_get(from, *keys);
        bool is_list = gf_value_type_of(value) == GF_LIST || gf_value_type_of(value) == GF_MAP;
        if (gf_value_type_of(value) == GF_NIL || (is_list && !gf_value_count(value))) continue;
        pack_object(map_key(map, *keys), object_of(value));
    }
}

static void pack_start(const struct reading *reading) {
    static const char *const of_run[] = {"run", "first_seq", "started_us", "label", "source", "pruned", NULL};
    static const char *const of_snapshot[] = {"run", "seq", "time_us", NULL};
    static const char *const of_channel[] = {
        "state",         "previous", "since_us",   "elapsed_us",       "held", "data",
        "previous_data", "stack",    "stack_data", "stack_elapsed_us", NULL};
    struct map content = reading->stretch->map;
    pack_keys(map_open(map_key(content, "run")), reading->run, of_run);
    struct map opening = map_open(map_key(content, "opening"));
    pack_keys(opening, reading->opening, of_snapshot);
    pack_array(map_key(opening, "channels"), CHANNEL_COUNT);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        pack_keys(map_open(content.out), answer_entry(reading->opening, channel), of_channel);
}

static int ask_for_notes(struct reading *reading, const char *list, int64_t after, gf_value **answer) {
    gf_builder *options = source_options("after", after);
    entry_int(options, "limit", PAGE_NOTES);
    entry_bool(options, "newest", false);
    return ask(reading, list, options, answer);
}

/* Adds the events after `*seq`, and moves that on. `end` is the last that is wanted, or 0 for any. */
static int pack_block(const struct reading *reading, struct items *blocks, int64_t *seq, int64_t end) {
    gf_builder *options = source_options("after", *seq);
    entry_int(options, "run", INT_OF(reading->run, "run"));
    entry_int(options, "limit", BLOCK_EVENTS);
    entry_int(options, "block", EVENT_BLOCK_VERSION);
    if (end) entry_int(options, "before", end + 1);
    gf_value *page;
    if (ask(reading, "history", options, &page)) return -1;
    const gf_value *block = gf_value_get(page, "block");
    int64_t count = INT_OF(block, "count");
    bool is_whole =
        count ? INT_OF(block, "last_seq") == *seq + count : !end && *seq >= INT_OF(reading->run, "last_seq");
    if (count) pack_object(items_next(blocks), object_of(block));
    *seq += count;
    gf_value_free(page);
    if (is_whole) return 0;
    reading->source->result = GF_ERR_NOT_FOUND;
    return TROUBLE(reading->trouble, STATUS_DAEMON_ERROR, "Events were pruned while they were being read.");
}

/* New rules may have amended the last event that was sent, so it is sent again. */
static int pack_events(const struct reading *reading) {
    struct stretch *stretch = reading->stretch;
    struct items blocks = items_open(map_key(stretch->map, "blocks"));
    int64_t seq = stretch->start, last_seq = INT_OF(reading->run, "last_seq");
    if (seq >= INT_OF(reading->run, "first_seq")) seq--;
    if (pack_block(reading, &blocks, &seq, 0)) return -1;
    /* A page may have had room for that one alone. */
    if (seq == stretch->start && seq < last_seq && pack_block(reading, &blocks, &seq, 0)) return -1;
    gf_value *closing; /* inside a move, it is of the move's end */
    if (ask(reading, "status", source_options("at", seq), &closing)) return -1;
    position_set_state(&stretch->to, object_of(closing));
    gf_value_free(closing);
    while (seq < stretch->to.seq)
        if (pack_block(reading, &blocks, &seq, stretch->to.seq)) return -1;
    return 0;
}

/* Those of a run that was pruned are passed over. */
static void pack_notes(struct stretch *stretch, const gf_value *answer, const char *list, const char *key,
                       int64_t *number, int64_t *time_us) {
    struct items items = {0};
    EACH_ITEM (note, gf_value_get(answer, list)) {
        if (INT_OF(note, "run") > stretch->to.run || INT_OF(note, "seq") > stretch->to.seq) return;
        *number = INT_OF(note, key);
        *time_us = INT_OF(note, "time_us");
        if (INT_OF(note, "run") < stretch->to.run) continue;
        if (!items.out) items = items_open(map_key(stretch->map, list));
        pack_object(items_next(&items), object_of(note));
    }
}

static void need_files(struct stretch *stretch, int64_t revision) {
    size_t count = BUFFER_COUNT(&stretch->revisions, int64_t), at = count;
    while (at && BUFFER_ITEMS(&stretch->revisions, int64_t)[at - 1] > revision) at--;
    if (revision < 1 || (at && BUFFER_ITEMS(&stretch->revisions, int64_t)[at - 1] == revision)) return;
    buffer_add(&stretch->revisions, &revision, sizeof revision);
    must_hold(&stretch->revisions);
    int64_t *revisions = BUFFER_ITEMS(&stretch->revisions, int64_t);
    memmove(revisions + at + 1, revisions + at, (count - at) * sizeof revision);
    revisions[at] = revision;
}

static void pack_revision(struct stretch *stretch, struct items *items, const gf_value *item) {
    int64_t revision = INT_OF(item, "revision");
    pack_object(items_next(items), object_of(item));
    if (revision > stretch->to.revision) stretch->to.revision = revision;
}

/* The one that rules at the start goes too, for a recording that begins here. */
static void pack_adoptions(struct stretch *stretch, const gf_value *adoptions) {
    struct items items = items_open(map_key(stretch->map, "revisions"));
    for (size_t i = 0; i < gf_value_count(adoptions); i++) {
        const gf_value *adoption = gf_value_at(adoptions, i), *next = gf_value_at(adoptions, i + 1);
        bool is_over = next && INT_OF(next, "after") <= stretch->start;
        bool was_sent = INT_OF(adoption, "revision") <= stretch->from.revision;
        if (INT_OF(adoption, "after") > stretch->to.seq || (is_over && was_sent)) continue;
        pack_revision(stretch, &items, adoption);
        need_files(stretch, INT_OF(adoption, "revision"));
    }
}

/* The revision before a change may have ruled no event, and yet a refusal. */
static void pack_changes(struct stretch *stretch, const gf_value *changes) {
    struct items items = {0};
    EACH_ITEM (change, changes) {
        if (INT_OF(change, "after") > stretch->to.seq || INT_OF(change, "revision") <= stretch->from.revision)
            continue;
        if (!items.out) items = items_open(map_key(stretch->map, "changes"));
        pack_revision(stretch, &items, change);
        need_files(stretch, INT_OF(change, "revision") - 1);
    }
}

/* The events are read last, so they reach all that was noted before, however fast both come. */
static enum stretch_result read_parts(struct reading *reading) {
    struct stretch *stretch = reading->stretch;
    struct position *to = &stretch->to, start;
    if (ask(reading, "status", source_options("at", stretch->start), &reading->opening))
        return STRETCH_TROUBLE;
    position_set_state(&start, object_of(reading->opening));
    if (stretch->start == stretch->from.seq && !position_same_state(&start, &stretch->from))
        return STRETCH_OF_OTHER_PAST;
    pack_start(reading);
    if (ask_for_notes(reading, "markers", to->marker, &reading->markers) ||
        ask_for_notes(reading, "refusals", to->refusal, &reading->refusals) ||
        ask(reading, "revisions", source_options("run", to->run), &reading->revisions) ||
        pack_events(reading))
        return STRETCH_TROUBLE;
    pack_notes(stretch, reading->markers, "markers", "id", &to->marker, &to->marker_us);
    pack_notes(stretch, reading->refusals, "refusals", "number", &to->refusal, &to->refusal_us);
    pack_adoptions(stretch, gf_value_get(reading->revisions, "revisions"));
    pack_changes(stretch, gf_value_get(reading->revisions, "changes"));
    int64_t dropped = INT_OF(gf_value_get(reading->refusals, "dropped"), "number");
    stretch->dropped = dropped > stretch->from.refusal ? dropped : 0;
    if (stretch->dropped) map_int(stretch->map, "dropped", dropped);
    return position_is_ahead(to, &stretch->from) ? STRETCH_FOUND : STRETCH_NONE;
}

static enum stretch_result read_run(struct stretch *stretch, struct source *source, const gf_value *run,
                                    struct trouble *trouble) {
    const struct position *from = &stretch->from;
    stretch->to = *from;
    stretch->to.run = INT_OF(run, "run");
    stretch->start = INT_OF(run, "first_seq") - 1;
    if (stretch->to.run == from->run && stretch->start < from->seq) stretch->start = from->seq;
    if (stretch->start < from->seq || stretch->start > INT_OF(run, "last_seq")) return STRETCH_OF_OTHER_PAST;
    buffer_release(&stretch->content, MIB);
    buffer_clear(&stretch->revisions);
    stretch->map = map_open(&stretch->content);
    struct reading reading = {.stretch = stretch, .source = source, .run = run, .trouble = trouble};
    enum stretch_result result = read_parts(&reading);
    gf_value_free(reading.opening);
    gf_value_free(reading.markers);
    gf_value_free(reading.refusals);
    gf_value_free(reading.revisions);
    return result;
}

/* The next run is begun only if this one, which was seen to be over, then proves to have nothing more. */
enum stretch_result stretch_read(struct stretch *stretch, struct source *source, const struct position *from,
                                 struct trouble *trouble) {
    gf_builder *options = source_options("after", from->run ? from->run - 1 : 0);
    entry_int(options, "limit", 2);
    gf_value *answer;
    if (source_ask(source, "runs", options, &answer, trouble)) return STRETCH_TROUBLE;
    const gf_value *runs = gf_value_get(answer, "runs");
    stretch->from = *from;
    enum stretch_result result = gf_value_count(runs) ? STRETCH_NONE : STRETCH_OF_OTHER_PAST;
    for (size_t i = 0; i < gf_value_count(runs) && result == STRETCH_NONE; i++)
        result = read_run(stretch, source, gf_value_at(runs, i), trouble);
    gf_value_free(answer);
    return result;
}

void stretch_free(struct stretch *stretch) {
    buffer_free(&stretch->content);
    buffer_free(&stretch->revisions);
}
