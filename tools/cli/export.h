/* Recordings are made from ordinary queries, so a remote daemon serves as well as a file does. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "tools/cli/session.h"

/* Writes one run, or with 0 the current one. Returns the run as `runs` gives it. */
const msgpack_object *export_run(gf_client *source, int64_t number, const char *path, bool overwrite);

#endif
