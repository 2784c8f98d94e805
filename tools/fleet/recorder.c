#include "tools/fleet/recorder.h"

#include "client/analysis/query.h"
#include <gameflow_embed.h>

#define DRAFT_TIMEOUT_MS 3600000
#define MARKER_SOURCE "gameflow collect"

/* For building, a gf_value is any MessagePack object. */
static const gf_value *value_of(const msgpack_object *object) {
    return (const gf_value *)object;
}

static int64_t number_of(const msgpack_object *map, const char *key) {
    return object_int(object_get(map, key));
}

static gf_builder *begin_part(struct recorder *recorder, const char *part) {
    gf_builder_clear(recorder->params);
    gf_build_string(recorder->params, part);
    return recorder->params;
}

static int import(struct recorder *recorder) {
    gf_result result = gf_call(recorder->draft, "import", recorder->params, NULL);
    if (result == GF_ERR_STORAGE || result == GF_ERR_MEMORY)
        quit(STATUS_USAGE, "Cannot write %s: %s", recorder->path.text, gf_last_error(recorder->draft));
    return result ? FAULT(&recorder->misfit, "%s", gf_last_error(recorder->draft)) : 0;
}

static int end_and_import(struct recorder *recorder) {
    gf_build_end(recorder->params);
    return import(recorder);
}

static bool has_open(const struct recorder *recorder, int64_t past, int64_t run) {
    return recorder->draft && recorder->recording.past == past && recorder->recording.run == run;
}

struct recording recorder_find(struct recorder *recorder, int64_t past, int64_t run) {
    if (has_open(recorder, past, run)) return recorder->recording;
    return ledger_recording(recorder->archive->ledger, past, run);
}

static void open_draft(struct recorder *recorder, const struct recording *recording, bool is_new) {
    recorder_close(recorder);
    recorder->recording = *recording;
    recorder->path = archive_draft(recorder->archive, recording, is_new);
    recorder->params = must_exist(gf_builder_new());
    gf_error error;
    gf_options options = {.timeout_ms = DRAFT_TIMEOUT_MS, .async_limit = 1, .error = &error};
    gf_embed_options embed = {.draft = recorder->path.text, .draft_goes_on = !is_new};
    if (gf_open_embedded(&options, &embed, &recorder->draft))
        quit(STATUS_USAGE, "Cannot add to %s. %s", recording->path, error.message);
}

void recorder_resume(struct recorder *recorder, const struct recording *recording) {
    if (!has_open(recorder, recording->past, recording->run)) open_draft(recorder, recording, false);
}

static void copy_keys(gf_builder *map, const msgpack_object *from, const char *const *keys) {
    for (; *keys; keys++) entry_value(map, *keys, value_of(object_get(from, *keys)));
}

int recorder_begin(struct recorder *recorder, const struct recording *recording, const struct origin *origin,
                   const struct content *content) {
    open_draft(recorder, recording, true);
    struct recording *own = &recorder->recording;
    position_set_state(&own->position, content->opening);
    own->position.revision = own->configured = own->lacked = 0;
    bool lacks_start =
        object_bool(object_get(content->run, "pruned")) || content->start.seq >= content->first_seq;
    gf_builder *start = begin_part(recorder, "start");
    gf_build_map(start);
    entry_text(start, "history", origin->history);
    entry_map(start, "opening");
    entry_text(start, "instance", origin->instance.text);
    copy_keys(start, content->opening, (const char *const[]){"run", "seq", "time_us", "channels", NULL});
    gf_build_end(start);
    entry_map(start, "run");
    entry_bool(start, "pruned", lacks_start);
    copy_keys(start, content->run, (const char *const[]){"run", "started_us", "label", "source", NULL});
    gf_build_end(start);
    return end_and_import(recorder);
}

int recorder_add_config(struct recorder *recorder, int64_t revision, const gf_value *files) {
    gf_builder *config = begin_part(recorder, "config");
    gf_build_map(config);
    entry_int(config, "revision", revision);
    entry_value(config, "files", files);
    recorder->recording.configured = revision;
    return end_and_import(recorder);
}

static int add_revisions(struct recorder *recorder, const msgpack_object *adoptions) {
    const struct recording *recording = &recorder->recording;
    gf_builder *list = begin_part(recorder, "revisions");
    gf_build_list(list);
    for (size_t i = 0; i < object_count(adoptions); i++) {
        int64_t revision = number_of(object_at(adoptions, i), "revision");
        /* A message that is sent again may be older than what has taken an adoption's place. */
        if (revision < recording->position.revision) continue;
        gf_build_map(list);
        entry_int(list, "after", number_of(object_at(adoptions, i), "after"));
        entry_int(list, "revision", revision);
        gf_build_end(list);
    }
    return end_and_import(recorder);
}

static int add_list(struct recorder *recorder, const char *part, const msgpack_object *items, const char *key,
                    int64_t after) {
    if (!object_count(items)) return 0;
    gf_builder *list = begin_part(recorder, part);
    gf_build_list(list);
    for (size_t i = 0; i < object_count(items); i++)
        if (number_of(object_at(items, i), key) > after) gf_build_value(list, value_of(object_at(items, i)));
    return end_and_import(recorder);
}

int recorder_add(struct recorder *recorder, const struct message *message, const struct content *content) {
    struct position *position = &recorder->recording.position;
    if (add_revisions(recorder, content->revisions)) return -1;
    if (add_list(recorder, "changes", content->changes, "revision", 0)) return -1;
    for (size_t i = 0; i < object_count(content->blocks); i++) {
        gf_build_value(begin_part(recorder, "overlap"), value_of(object_at(content->blocks, i)));
        if (import(recorder)) return -1;
    }
    if (add_list(recorder, "markers", content->markers, "id", position->marker)) return -1;
    if (add_list(recorder, "refusals", content->refusals, "number", position->refusal)) return -1;
    position_advance(position, &message->to);
    return 0;
}

int recorder_mark(struct recorder *recorder, const char *text, int64_t time_us) {
    const struct recording *recording = &recorder->recording;
    gf_builder *list = begin_part(recorder, "markers");
    gf_build_list(list);
    gf_build_map(list);
    entry_int(list, "seq", recording->position.seq);
    entry_int(list, "run", recording->run);
    entry_int(list, "time_us", recording->position.seq ? recording->position.time_us : time_us);
    entry_text(list, "text", text);
    entry_text(list, "source", MARKER_SOURCE);
    gf_build_end(list);
    return end_and_import(recorder);
}

void recorder_abandon(struct recorder *recorder) {
    gf_close(recorder->draft);
    gf_builder_free(recorder->params);
    recorder->draft = NULL;
    recorder->params = NULL;
}

void recorder_close(struct recorder *recorder) {
    if (!recorder->draft) return;
    recorder_abandon(recorder);
    archive_end_draft(recorder->archive, &recorder->recording, &recorder->path);
}
