/* A run as a recording that appears whole or not at all. */
#ifndef CLI_EXPORT_H
#define CLI_EXPORT_H

#include "tools/cli/session.h"

/* `run` is as `runs` gives it. */
void write_run(gf_client *source, const gf_value *run, const char *path, bool overwrite);

/* Writes one run, or with 0 the current one. Returns the run as `runs` gives it, kept. */
const gf_value *write_recording(gf_client *source, int64_t number, const char *path, bool overwrite);

#endif
