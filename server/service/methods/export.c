/* Writes a run as a recording: to a path, or privately, for the client to fetch in pieces. */
#include "server/service/core/export.h"
#include "proto/os/file.h"
#include "proto/wire/keys.h"
#include "server/service/methods/methods.h"
#include "server/service/methods/named.h"
#include "server/service/sessions/recording.h"
#include <stdlib.h>

#define PIECE_BYTES (128 * KIB)

struct exporting {
    struct job job;
    struct run run;
    struct recording *recording;
    struct run_export *copy;
};

static void free_exporting(struct job *job) {
    struct exporting *exporting = (struct exporting *)job;
    export_free(exporting->copy);
    recording_free(exporting->recording);
    free(exporting);
}

static enum rpc_error finish(struct exporting *exporting, struct call *call) {
    struct recording *recording = exporting->recording;
    export_free(exporting->copy);
    exporting->copy = NULL;
    struct file_status status;
    os_error error = file_look_at_open(recording->file.handle, &status);
    if (error) return REFUSE(call, RPC_STORAGE, "Cannot write the recording: %s.", os_error_text(error));
    if (recording->is_private) {
        whole_file_drop_name(&recording->file);
        recording->unread = status.size;
        call->session->recording = recording;
        exporting->recording = NULL;
    } else if (whole_file_publish(&recording->file, call->error)) {
        return RPC_STORAGE;
    }
    struct map result = map_open(call->out);
    map_int(result, KEY_RUN, exporting->run.run);
    map_int(result, KEY_EVENTS, exporting->run.last_seq - exporting->run.first_seq + 1);
    map_int(result, KEY_BYTES, status.size);
    return RPC_OK;
}

static enum rpc_error export_slice(struct job *job, struct call *call, bool *done) {
    struct exporting *exporting = (struct exporting *)job;
    int status = export_step(exporting->copy, SLICE_EFFORT, call->error);
    call->effort += SLICE_EFFORT;
    if (status < 0) return RPC_STORAGE;
    if (!exporting->recording->is_private) whole_file_flush_ahead(&exporting->recording->file);
    *done = status == 0;
    return *done ? finish(exporting, call) : RPC_OK;
}

static enum rpc_error begin_recording(struct call *call, struct recording **recording) {
    if (!OPTION(call, path)) {
        recording_drop(call->session);
        return recording_begin(call->sessions, NULL, false, recording, call->error);
    }
    char path[LIMIT_PATH];
    enum rpc_error error = file_named(call, object_text(OPTION(call, path)), path);
    if (error) return error;
    return recording_begin(call->sessions, path, object_bool(OPTION(call, overwrite)), recording,
                           call->error);
}

static enum rpc_error begin(struct exporting *exporting, struct call *call) {
    enum rpc_error error = run_named(call, &exporting->run);
    if (!error) error = begin_recording(call, &exporting->recording);
    if (error) return error;
    struct whole_file *file = &exporting->recording->file;
    exporting->copy = export_begin(call->instance, &exporting->run, file->draft, call->error);
    if (!exporting->copy) return RPC_STORAGE;
    if (exporting->recording->is_private) whole_file_drop_name(file);
    return RPC_OK;
}

enum rpc_error method_export(struct call *call) {
    instance_store_refusals(call->instance);
    struct exporting *exporting = malloc(sizeof *exporting);
    if (!exporting) return REFUSE_NO_MEMORY(call);
    *exporting = (struct exporting){.job = {.step = export_slice, .free = free_exporting}};
    enum rpc_error error = begin(exporting, call);
    if (error)
        free_exporting(&exporting->job);
    else
        call->session->job = &exporting->job;
    return error;
}

enum rpc_error method_export_read(struct call *call) {
    struct recording *recording = call->session->recording;
    if (!recording)
        return REFUSE(call, RPC_NOT_FOUND,
                      "This connection has no recording to fetch. First call 'export' without a path.");
    size_t size = recording->unread < (int64_t)PIECE_BYTES ? (size_t)recording->unread : PIECE_BYTES;
    char *piece = msgpack_zone_malloc(call->zone, size);
    if (!piece) return REFUSE_NO_MEMORY(call);
    size_t count;
    os_error error = file_read(recording->file.handle, piece, size, &count);
    if (error || count < size) {
        recording_drop(call->session);
        return REFUSE(call, RPC_STORAGE, "Cannot read the recording: %s. Export it again.",
                      error ? os_error_text(error) : "it was cut short");
    }
    recording->unread -= (int64_t)size;
    struct map result = map_open(call->out);
    pack_binary(map_key(result, KEY_CONTENT), (slice){piece, size});
    map_bool(result, KEY_MORE, recording->unread > 0);
    if (!recording->unread) recording_drop(call->session);
    return RPC_OK;
}
