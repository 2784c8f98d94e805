#include "tools/cli/recordings.h"

#include "proto/os/file.h"
#include "proto/os/folder.h"
#include "tools/cli/paths.h"
#include "tools/cli/played.h"
#include "tools/cli/session.h"
#include "tools/cli/terminal.h"
#include "tools/shared/stand_in.h"

struct reading {
    const struct cli *cli;
    const struct recording_reader *reader;
    const char *folder; /* that is being walked, as the user wrote it */
    size_t found;       /* in it */
};

static void tell_unreadable(const struct reading *reading, const struct recording *recording,
                            const char *cause) {
    struct fault fault;
    fault_format(&fault, "Cannot read %s: %s", recording->label, cause);
    reading->reader->on_unreadable(recording, fault.message, reading->reader->context);
}

/* NULL once the reader is told. */
static gf_client *open_recording(const struct reading *reading, const struct recording *recording) {
    struct cli chosen = *reading->cli;
    if (recording->instance) FLAG(&chosen, instance) = recording->instance;
    gf_client *client;
    struct fault fault;
    if (!session_try_file(&chosen, recording->path, &client, &fault)) return client;
    if (strstr(fault.message, recording->path))
        reading->reader->on_unreadable(recording, fault.message, reading->reader->context);
    else
        tell_unreadable(reading, recording, fault.message);
    return NULL;
}

static void read_open(const struct reading *reading, const struct recording *recording, gf_client *client) {
    struct failure failure = {0};
    if (reading->reader->read(recording, client, reading->reader->context, &failure))
        tell_unreadable(reading, recording, failure.fault.message);
}

/* Reads it or leaves it out, if it was played. False if it is known not to be. */
static bool take_instance(const struct reading *reading, const char *path, const char *name, bool reads) {
    struct buffer label = {0};
    buffer_printf(&label, "%s (instance %s)", path, name);
    struct recording recording = {.path = path, .instance = name, .label = buffer_text(&label)};
    if (label.failed) must_have(NULL);
    struct failure failure = {0};
    gf_client *client = open_recording(reading, &recording);
    bool is_played = client && played_ever(client, &failure);
    if (failure.result) tell_unreadable(reading, &recording, failure.fault.message);
    if (is_played && reads) read_open(reading, &recording, client);
    if (is_played && !reads)
        reading->reader->on_left_out(&recording,
                                     "it was played too, but is left out. Name it with --instance.",
                                     reading->reader->context);
    sessions_close();
    buffer_free(&label);
    return is_played || !client || failure.result;
}

static void read_instances(const struct reading *reading, const char *path, const gf_value *instances) {
    bool took_default = false, took_other = false;
    EACH_ITEM (instance, instances)
        if (slice_is(TEXT_OF(instance, "name"), DEFAULT_INSTANCE))
            took_default = take_instance(reading, path, DEFAULT_INSTANCE, true);
    EACH_ITEM (instance, instances) {
        slice name = TEXT_OF(instance, "name");
        if (slice_is(name, DEFAULT_INSTANCE)) continue;
        if (take_instance(reading, path, name.ptr, !took_default)) took_other = true;
    }
    if (!took_default && !took_other)
        reading->reader->on_left_out(&(struct recording){.path = path, .label = path},
                                     "none of its instances was played.", reading->reader->context);
}

static void read_file(const struct reading *reading, const char *path) {
    struct recording recording = {.path = path, .label = path};
    struct failure failure = {0};
    gf_value *answer = NULL;
    gf_client *client = open_recording(reading, &recording);
    if (client && !instance_named(FLAG(reading->cli, instance)))
        failure_check(&failure, client, gf_call(client, "instances", NULL, &answer));
    const gf_value *instances = gf_value_get(answer, "instances");
    if (failure.result)
        tell_unreadable(reading, &recording, failure.fault.message);
    else if (gf_value_count(instances) > 1)
        read_instances(reading, path, instances);
    else if (client)
        read_open(reading, &recording, client);
    gf_value_free(answer);
    sessions_close();
    terminal_flush();
}

static bool is_hidden(const char *name) {
    return name[0] == '.';
}

/* What cannot be looked at may be a folder of recordings, unless it is a link to nothing. */
static bool may_hide_recordings(const struct walk_entry *entry) {
    struct file_status status;
    if (entry->kind == WALK_UNLISTED) return true;
    return entry->kind == WALK_UNKNOWN && file_look_at_name(entry->path, &status) != 0;
}

static enum walk_step visit(struct walk_entry *entry, void *context) {
    struct reading *reading = context;
    bool is_recording = entry->kind != WALK_FOLDER && slice_ends_fold(slice_of(entry->name), ".gfrec");
    if (!is_recording && !may_hide_recordings(entry)) return WALK_ON;
    reading->found++;
    struct buffer whole = {0};
    path_add_joined(&whole, reading->folder, slice_of(entry->name));
    const char *path = *entry->name ? buffer_text(&whole) : reading->folder;
    if (whole.failed) must_have(NULL);
    if (entry->kind == WALK_FILE) {
        read_file(reading, path);
    } else {
        struct fault cause;
        fault_format(&cause, "%s.", entry->problem ? entry->problem : "It is not a regular file");
        tell_unreadable(reading, &(struct recording){.path = path, .label = path}, cause.message);
    }
    buffer_free(&whole);
    return WALK_ON;
}

static void read_folder(struct reading *reading, const char *path) {
    struct walk_visitor visitor = {.is_hidden = is_hidden, .visit = visit, .context = reading};
    reading->found = 0;
    reading->folder = path;
    if (!folder_walk(path, &visitor)) must_have(NULL);
    if (!reading->found)
        reading->reader->on_left_out(&(struct recording){.path = path, .label = path},
                                     "no file in this folder is named *.gfrec.", reading->reader->context);
}

void recordings_read(const struct cli *cli, size_t first, const struct recording_reader *reader) {
    struct reading reading = {.cli = cli, .reader = reader};
    for (size_t i = first; i < cli->count; i++) {
        if (path_kind(cli->arguments[i]) == PATH_FOLDER)
            read_folder(&reading, cli->arguments[i]);
        else
            read_file(&reading, cli->arguments[i]);
    }
    if (FLAG(cli, db)) read_file(&reading, FLAG(cli, db));
}
