#include "server/service/core/export.h"

#include "proto/os/self.h"
#include "server/service/core/import.h"
#include "server/service/core/turn.h"
#include "server/store/revisions.h"
#include <stdlib.h>

#define ROW_EFFORT 16
#define BYTES_IN_AN_EFFORT 64

struct run_export {
    struct instance *instance;
    struct store *source;
    struct turn draft;
    int64_t process;
    struct run run;
    int64_t last_marker, last_refusal; /* the highest ids when it began */

    size_t part;       /* of `parts` */
    int64_t cursor;    /* within that */
    int64_t revision;  /* the latest whose files were wanted */
    bool owes_files;   /* of that revision */
    struct name file;  /* the last of them that was copied */
    bool is_misfit;    /* the draft would not take something */
    size_t spent, end; /* its own effort, and the count at which this slice ends */
};

static size_t effort_so_far(const struct run_export *copy) {
    return copy->spent + store_effort(copy->source) + store_effort(copy->draft.store);
}

static bool is_spent(const struct run_export *copy) {
    return effort_so_far(copy) >= copy->end;
}

/* Counts a row that was offered to the draft, and returns whether it was taken. */
static bool note_row(struct run_export *copy, bool fits, size_t bytes) {
    copy->spent += ROW_EFFORT + bytes / BYTES_IN_AN_EFFORT;
    if (!fits) copy->is_misfit = true;
    return fits;
}

/* ---- Each part copies a little, and returns as a walk of the store does. */

struct start {
    struct run_export *copy;
    struct state opening;
};

static bool take_run(const struct run *stored, void *context) {
    struct start *start = context;
    struct run_export *copy = start->copy;
    struct run run = copy->run;
    run.label = stored->label;
    run.source = stored->source;
    note_row(copy, import_start(&copy->draft, name_slice(&copy->instance->name), &start->opening, run), 0);
    return false;
}

static int copy_start(struct run_export *copy) {
    const struct timeline *timeline = copy->instance->timeline;
    const struct rules *rules = copy->instance->context->rules;
    struct start start = {.copy = copy};
    if (store_state_at(copy->source, timeline, copy->run.first_seq - 1, &start.opening)) return -1;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        struct channel_state *own = &start.opening.channels[channel];
        own->state = rules_spell(rules, own->state);
        own->previous = rules_spell(rules, own->previous);
    }
    int64_t after = copy->run.run - 1;
    if (runs_walk(copy->source, timeline, &after, take_run, &start) < 0) return -1;
    if (!import_is_started(&copy->draft) || !import_history(&copy->draft, slice_of(timeline->history)))
        copy->is_misfit = true;
    return 0;
}

static bool take_adoption(int64_t seq, int64_t revision, void *context) {
    struct run_export *copy = context;
    note_row(copy, import_adoption(&copy->draft, seq, revision), 0);
    copy->owes_files = revision > copy->revision;
    if (!copy->owes_files) return !copy->is_misfit;
    copy->revision = revision;
    name_set(&copy->file, NO_SLICE);
    return false;
}

static bool take_file(slice name, slice text, void *context) {
    struct run_export *copy = context;
    import_config_file(&copy->draft, copy->revision, name, text);
    if (!note_row(copy, name_set(&copy->file, name), text.len)) return false;
    copy->owes_files = is_spent(copy);
    return !copy->owes_files;
}

static int copy_files(struct run_export *copy) {
    struct name after = copy->file;
    copy->owes_files = false;
    return revisions_walk_files(copy->source, copy->revision, name_slice(&after), take_file, copy) ? -1 : 1;
}

static int copy_configs(struct run_export *copy) {
    if (copy->owes_files) return copy_files(copy);
    int64_t after = copy->cursor - 1; /* an adoption may be at seq 0 */
    int status = revisions_walk_adoptions(copy->source, copy->instance->timeline, copy->run.first_seq,
                                          copy->run.last_seq, &after, take_adoption, copy);
    copy->cursor = after + 1;
    return copy->owes_files ? 1 : status;
}

/* The revision before it may have ruled no event, and yet a refusal. */
static bool take_config_change(struct config_change change, void *context) {
    struct run_export *copy = context;
    if (!note_row(copy, import_config_change(&copy->draft, change), 0)) return false;
    copy->revision = change.revision - 1;
    copy->owes_files = revisions_has_files(copy->draft.store, copy->revision) == 0;
    name_set(&copy->file, NO_SLICE);
    return !copy->owes_files;
}

static int copy_config_changes(struct run_export *copy) {
    if (copy->owes_files) return copy_files(copy);
    int status = revisions_walk_changes(copy->source, copy->instance->timeline, copy->run.first_seq,
                                        copy->run.last_seq, &copy->cursor, take_config_change, copy);
    return copy->owes_files ? 1 : status;
}

static int copy_event(struct run_export *copy, const struct block *block, int64_t seq) {
    struct event event;
    struct amends amends;
    if (instance_event(copy->instance, block, &block->records[seq - block_first(block)], &event)) return -1;
    if (seq == block_last(block)) {
        if (store_amends(copy->source, &amends)) return -1;
        if (amends_any(&amends)) event.amends = &amends;
    }
    if (!import_event(&copy->draft, &event)) copy->is_misfit = true;
    copy->spent++;
    return 0;
}

/* A block at a time, so that the draft's rows are as full, unless its stacks and data are too much for one
 * slice. */
static int copy_events(struct run_export *copy) {
    int64_t seq = copy->run.first_seq + copy->cursor;
    if (seq > copy->run.last_seq) return 0;
    const struct block *block = store_block(copy->source, copy->instance->timeline, seq);
    if (!block) return -1;
    int64_t last = block_last(block) < copy->run.last_seq ? block_last(block) : copy->run.last_seq;
    size_t before = store_uncommitted_bytes(copy->draft.store), bytes = 0;
    while (seq <= last && bytes < 128 * KIB && !copy->is_misfit) {
        if (copy_event(copy, block, seq++)) return -1;
        size_t held = store_uncommitted_bytes(copy->draft.store);
        bytes = held > before ? held - before : 0;
    }
    copy->spent += bytes / BYTES_IN_AN_EFFORT;
    copy->cursor = seq - copy->run.first_seq;
    return 1;
}

static bool take_marker(const struct marker *marker, void *context) {
    struct run_export *copy = context;
    if (marker->id > copy->last_marker) return false;
    return note_row(copy, import_marker(&copy->draft, marker), marker->text.len);
}

static int copy_markers(struct run_export *copy) {
    if (copy->cursor >= copy->last_marker) return 0;
    return markers_walk(copy->source, copy->instance->timeline, copy->run.run, &copy->cursor, take_marker,
                        copy);
}

static bool take_refusal(const struct refusal *refusal, void *context) {
    struct run_export *copy = context;
    if (refusal->first.number > copy->last_refusal) return false;
    if (refusal->run != copy->run.run) return true;
    return note_row(copy, import_refusal(&copy->draft, refusal), refusal->texts[REFUSAL_STEPS].len);
}

static int copy_refusals(struct run_export *copy) {
    return refusals_walk(copy->source, copy->instance->timeline, REFUSALS_BY_ID, &copy->cursor, take_refusal,
                         copy);
}

static int (*const parts[])(struct run_export *copy) = {copy_start,  copy_configs, copy_config_changes,
                                                        copy_events, copy_markers, copy_refusals};

static int copy_slice(struct run_export *copy) {
    while (copy->part < COUNT_OF(parts) && !copy->is_misfit && !is_spent(copy)) {
        int status = parts[copy->part](copy);
        if (status < 0) return -1;
        if (status > 0) continue;
        copy->part++;
        copy->cursor = 0;
    }
    return 0;
}

int export_step(struct run_export *copy, size_t effort, struct fault *fault) {
    if (copy->process != self_id()) return FAULT(fault, "The export belongs to the parent process.");
    if (copy->instance->timeline->first_seq > copy->run.first_seq)
        return FAULT(fault, "The run was pruned while it was being exported. Try again.");
    copy->end = effort_so_far(copy) + effort;
    store_begin_reads(copy->source);
    int status = copy_slice(copy);
    if (status) fault_format(fault, "%s", store_error(copy->source));
    store_end_reads(copy->source);
    if (status) return -1;
    /* Importing an event may have tried a commit of its own. */
    if (copy->draft.failing || import_finish(&copy->draft))
        return FAULT(fault, "Cannot write the recording. %s", store_error(copy->draft.store));
    if (copy->is_misfit) return FAULT(fault, "The run does not fit together. The database is damaged.");
    store_trim_tags(copy->draft.store);
    return copy->part < COUNT_OF(parts) ? 1 : 0;
}

static int find_last_notes(struct run_export *copy, struct fault *fault) {
    const struct timeline *timeline = copy->instance->timeline;
    struct refusal_totals totals;
    copy->last_marker = markers_last_id(copy->source, timeline);
    if (copy->last_marker < 0 || refusals_read_totals(copy->source, timeline, &totals))
        return FAULT(fault, "%s", store_error(copy->source));
    copy->last_refusal = totals.total;
    return 0;
}

static void tell_no_one(void *context, bool stored, size_t events) {
    (void)context, (void)stored, (void)events;
}

struct run_export *export_begin(struct instance *instance, const struct run *run, const char *draft,
                                struct fault *fault) {
    struct run_export *copy = malloc(sizeof *copy);
    if (!copy) {
        fault_format(fault, "Out of memory.");
        return NULL;
    }
    *copy = (struct run_export){.instance = instance,
                                .source = instance->context->turn->store,
                                .draft = {.mode = STORE_DRAFT, .after_commit = tell_no_one},
                                .process = self_id(),
                                .run = *run};
    instance->exports++;
    struct store_options options = {.path = draft, .mode = STORE_DRAFT};
    if (!find_last_notes(copy, fault) && !store_open(&options, &copy->draft.store, fault)) return copy;
    export_free(copy);
    return NULL;
}

void export_free(struct run_export *copy) {
    if (!copy) return;
    copy->instance->exports--;
    store_close(copy->draft.store);
    free(copy);
}
