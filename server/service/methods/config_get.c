/* The files of a revision: the one in force from memory, and others from the store in slices. */
#include "proto/wire/keys.h"
#include "server/service/core/config_pack.h"
#include "server/service/methods/methods.h"
#include "server/service/sessions/config_query.h"
#include "server/service/sessions/sessions.h"
#include "server/store/revisions.h"
#include <inttypes.h>
#include <stdlib.h>

#define BYTES_IN_A_STEP 64
#define BYTES_IN_AN_EFFORT 256

struct reading {
    struct job job;
    struct sessions *sessions;
    struct call *call; /* of this slice */
    int64_t revision;
    struct name last; /* the file that was read last */
    size_t bytes;
    bool damaged, paused;
    struct buffer out;
    struct items files;
};

static bool add_file(slice name, slice text, void *context) {
    struct reading *reading = context;
    reading->bytes += text.len;
    reading->damaged = !config_file_name_is_safe(name) || !config_file_format(name) ||
                       reading->bytes > LIMIT_CONFIG_BYTES || reading->files.count == LIMIT_CONFIG_FILES;
    if (reading->damaged) return false;
    name_set(&reading->last, name);
    config_file_pack(&(struct config_file){name, text}, items_next(&reading->files));
    reading->call->effort += text.len / BYTES_IN_AN_EFFORT;
    reading->paused = call_is_spent(reading->call);
    return !reading->paused;
}

static enum rpc_error read_slice(struct job *job, struct call *call, bool *done) {
    struct reading *reading = (struct reading *)job;
    /* One at a time, as each may gather 8 MiB. */
    if (!call->sessions->config_reader) call->sessions->config_reader = job;
    if (call->sessions->config_reader != job) return RPC_OK;
    struct name after = reading->last;
    reading->call = call;
    reading->paused = false;
    if (revisions_walk_files(call->store, reading->revision, name_slice(&after), add_file, reading))
        return call_storage_error(call);
    if (reading->damaged)
        return REFUSE(call, RPC_STORAGE, "The stored files of revision %" PRId64 " are damaged.",
                      reading->revision);
    if (reading->revision && !reading->files.count)
        return REFUSE(call, RPC_NOT_FOUND,
                      "There is no config revision %" PRId64 "; the latest is %" PRId64 ".",
                      reading->revision, call->configuration->revision);
    *done = !reading->paused;
    if (*done) call_answer_with(call, &reading->out);
    return RPC_OK;
}

static void free_reading(struct job *job) {
    struct reading *reading = (struct reading *)job;
    if (reading->sessions->config_reader == job) reading->sessions->config_reader = NULL;
    buffer_free(&reading->out);
    free(reading);
}

static enum rpc_error pack_in_force(struct call *call, struct config_query *query) {
    struct map result = map_open(call->out);
    map_int(result, KEY_REVISION, query->revision);
    config_files_pack(&call->config->files, map_key(result, KEY_FILES));
    return RPC_OK;
}

enum rpc_error method_config_get(struct call *call) {
    const struct config_files *files = &call->config->files;
    int64_t revision =
        OPTION(call, revision) ? object_int(OPTION(call, revision)) : call->configuration->revision;
    if (revision == call->configuration->revision && files->items.count)
        return config_query_run(call, &(struct config_query){.work = pack_in_force, .revision = revision},
                                files->items.count + files->bytes / BYTES_IN_A_STEP);
    struct reading *reading = malloc(sizeof *reading);
    if (!reading) return REFUSE_NO_MEMORY(call);
    *reading = (struct reading){
        .job = {.step = read_slice, .free = free_reading}, .sessions = call->sessions, .revision = revision};
    struct map result = map_open(&reading->out);
    map_int(result, KEY_REVISION, revision);
    reading->files = items_open(map_key(result, KEY_FILES));
    call->session->job = &reading->job;
    return RPC_OK;
}
