/* A daemon takes a folder. So that it can serve one config file alone, this keeps a copy in a folder of its
 * own. */
#ifndef CLI_CONFIG_COPY_H
#define CLI_CONFIG_COPY_H

#include "proto/os/file.h"
#include "tools/cli/paths.h"
#include <uv.h>

/* Zero-initialised, it follows nothing. */
struct config_copy {
    const char *source;
    char target[PATH_BYTES];
    struct file_status copied, seen;
    uv_timer_t timer;
};

/* Makes the folder and the first copy, or says why not. `source` must last. */
bool config_copy_make(struct config_copy *copy, const char *source, const char *folder);

/* Copies each save too, while something else keeps the loop running. Closing the loop's handles ends it. */
void config_copy_follow(struct config_copy *copy, uv_loop_t *loop);

#endif
