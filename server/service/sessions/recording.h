/* The file of an export: one that the client named, or a private one that its session holds until it has been
 * fetched. */
#ifndef SERVICE_RECORDING_H
#define SERVICE_RECORDING_H

#include "proto/os/whole_file.h"
#include "server/service/sessions/session.h"

struct recording {
    size_t *count;          /* of its kind, among the sessions */
    struct whole_file file; /* a private one is never published */
    bool is_private;
    int64_t unread; /* of a private one, once it is finished */
};

/* Makes an empty draft: beside `path`, or with NULL among the temporary files. */
enum rpc_error recording_begin(struct sessions *sessions, const char *path, bool overwrite,
                               struct recording **recording, struct fault *fault);

/* Removes what is not in place. NULL is fine. */
void recording_free(struct recording *recording);

/* Frees the one that the session holds, if any. */
void recording_drop(struct session *session);

#endif
