#include "server/service/sessions/recording.h"

#include "server/service/sessions/sessions.h"
#include <stdlib.h>

enum rpc_error recording_begin(struct sessions *sessions, const char *path, bool overwrite,
                               struct recording **result, struct fault *fault) {
    /* Apart, so that remote readers cannot use up the places of local games. */
    size_t *count = path ? &sessions->named_recordings : &sessions->private_recordings;
    if (*count == LIMIT_EXPORTS) {
        fault_format(fault,
                     "The limit of %d exports are under way or waiting to be fetched. Try again later.",
                     LIMIT_EXPORTS);
        return RPC_LIMIT;
    }
    struct recording *recording = calloc(1, sizeof *recording);
    if (!recording) {
        fault_format(fault, "The daemon is out of memory.");
        return RPC_LIMIT;
    }
    int status = path ? whole_file_begin(&recording->file, path, overwrite, fault)
                      : whole_file_begin_temporary(&recording->file, fault);
    if (status) {
        free(recording);
        return path ? RPC_BAD_REQUEST : RPC_STORAGE;
    }
    recording->is_private = !path;
    recording->count = count;
    ++*count;
    *result = recording;
    return RPC_OK;
}

void recording_free(struct recording *recording) {
    if (!recording) return;
    whole_file_discard(&recording->file);
    --*recording->count;
    free(recording);
}

void recording_drop(struct session *session) {
    recording_free(session->recording);
    session->recording = NULL;
}
