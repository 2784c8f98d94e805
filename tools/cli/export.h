/* A run as a recording that appears whole or not at all. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "tools/cli/session.h"

/* Writes one run, or with 0 the current one. Returns the run as `runs` gives it, kept. */
const gf_value *write_recording(gf_client *source, int64_t number, const char *path, bool overwrite);

#endif
