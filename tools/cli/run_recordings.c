#include "tools/cli/run_recordings.h"

#include "proto/os/folder.h"
#include "tools/cli/export.h"
#include "tools/cli/output_file.h"
#include "tools/cli/paths.h"
#include "tools/cli/played.h"
#include "tools/cli/reading.h"
#include "tools/shared/instance_file.h"

#define BEFORE_NUMBER "-run"
#define ENDING ".gfrec"
#define NAMED_INSTANCES 10

/* It lasts until the next call. */
static const char *path_of_run(const char *folder, slice instance, int64_t run) {
    static struct buffer path;
    buffer_clear(&path);
    path_add_joined(&path, folder, slice_of(instance_file_stem(instance).text));
    buffer_printf(&path, BEFORE_NUMBER "%" PRId64 ENDING, run);
    const char *text = buffer_text(&path);
    if (path.failed) must_have(NULL);
    return text;
}

static bool is_named_as_a_run(slice name) {
    if (!slice_ends_fold(name, ENDING)) return false;
    name.len -= strlen(ENDING);
    size_t with_number = name.len;
    while (name.len && name.ptr[name.len - 1] >= '0' && name.ptr[name.len - 1] <= '9') name.len--;
    return name.len < with_number && slice_ends_fold(name, BEFORE_NUMBER);
}

static int64_t count_runs_in(const char *folder) {
    struct buffer names = {0};
    os_error error = folder_list(folder, &names);
    if (error) fail(STATUS_USAGE, "Cannot list %s: %s.", folder, os_error_text(error));
    int64_t count = 0;
    for (size_t at = 0; at < names.len; at += strlen(names.data + at) + 1)
        if (is_named_as_a_run(slice_of(names.data + at))) count++;
    buffer_free(&names);
    return count;
}

static void try_writing(const char *path, bool overwrite) {
    output_begin(path, overwrite);
    output_discard();
}

/* The instances are not known yet, so any earlier run's recording may be in the way. */
static void prepare_folder(const char *folder, bool overwrite) {
    if (!*folder) fail(STATUS_USAGE, "The folder's name is empty. For the current folder write '.'.");
    if (path_exists(folder) && path_kind(folder) != PATH_FOLDER)
        fail(STATUS_USAGE, "%s is not a folder. For one recording, use --record.", folder);
    const char *likeliest = path_of_run(folder, slice_of("default"), 1);
    output_make_folders(likeliest);
    if (count_runs_in(folder) && !overwrite)
        fail(STATUS_USAGE,
             "%s has recordings of an earlier play-test. Choose another folder, or overwrite them with "
             "--force.",
             folder);
    try_writing(likeliest, overwrite);
}

void run_recordings_prepare(const struct cli *cli) {
    bool overwrite = FLAG(cli, force) != NULL;
    if (FLAG(cli, record_dir)) prepare_folder(FLAG(cli, record_dir), overwrite);
    if (FLAG(cli, record)) try_writing(FLAG(cli, record), overwrite);
}

/* Returns how many. */
static int64_t write_runs(const struct cli *cli, slice instance) {
    gf_client *client = session_on_daemon(cli, instance.ptr);
    struct list_pager pager = list_pager_of_runs(client);
    int64_t count = 0;
    for (const gf_value *runs; (runs = next_items(&pager));) {
        EACH_ITEM (run, runs) {
            const char *path = path_of_run(FLAG(cli, record_dir), instance, INT_OF(run, "run"));
            write_run(client, run, path, FLAG(cli, force) != NULL);
            count++;
        }
    }
    sessions_close();
    return count;
}

static void fill_folder(const struct cli *cli, const gf_value *instances) {
    const char *folder = FLAG(cli, record_dir);
    int64_t written = 0;
    EACH_ITEM (instance, instances) written += write_runs(cli, TEXT_OF(instance, "name"));
    if (!written) notice("warning: the command used no instance, so nothing is recorded in %s.", folder);
    int64_t others = count_runs_in(folder) - written;
    if (others > 0)
        notice("warning: %" PRId64 " of the recordings in %s are not of this play-test.", others, folder);
}

/* A refusal or a marker is worth a recording too. */
static bool was_played(const struct cli *cli, const char *instance) {
    gf_client *client = session_on_daemon(cli, instance);
    struct failure failure = {0};
    bool is_played = played_ever(client, &failure);
    if (failure.result) fail_with(&failure);
    if (!is_played) is_played = INT_OF(ask(client, "refusals", NULL), "total") > 0;
    if (!is_played) is_played = gf_value_count(gf_value_get(ask(client, "markers", NULL), "markers")) > 0;
    sessions_close();
    return is_played;
}

static void warn_of_left_out(const struct cli *cli, slice recorded, const gf_value *instances) {
    size_t count = 0;
    EACH_ITEM (instance, instances) {
        slice name = TEXT_OF(instance, "name");
        if (slice_equal(name, recorded) || !was_played(cli, name.ptr)) continue;
        if (++count <= NAMED_INSTANCES)
            notice("warning: %s leaves out the instance '%s', which was played.", FLAG(cli, record),
                   name.ptr);
    }
    if (count > NAMED_INSTANCES) notice("warning: it leaves out %zu more.", count - NAMED_INSTANCES);
    if (count) notice("It holds only '%.*s'. --record-dir DIR records every instance.", SLICE_ARG(recorded));
}

static void write_last_run(const struct cli *cli, const gf_value *instances) {
    gf_client *client = session_on_only_instance(cli);
    write_recording(client, 0, FLAG(cli, record), FLAG(cli, force) != NULL);
    struct name recorded = {0};
    name_set(&recorded, TEXT_OF(ask(client, "status", NULL), "instance"));
    sessions_close();
    if (!FLAG(cli, record_dir)) warn_of_left_out(cli, name_slice(&recorded), instances);
}

void run_recordings_write(const struct cli *cli) {
    if (!FLAG(cli, record) && !FLAG(cli, record_dir)) return;
    gf_value *instances = session_list_instances(cli);
    if (FLAG(cli, record_dir)) fill_folder(cli, instances);
    if (FLAG(cli, record)) write_last_run(cli, instances);
    gf_value_free(instances);
}
