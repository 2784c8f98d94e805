/* Which of the files below a folder are config files. The caller's walker does the reading. */
#ifndef CONFIG_FOLDER_H
#define CONFIG_FOLDER_H

#include "proto/base/walk.h"
#include "server/config/files.h"

/* Told of each folder before it is listed. */
struct folder_watcher {
    void (*watch)(const char *path, void *context);
    void *context;
};

/* Reads the files in. False, with errors, if anything could not be read. `watcher` may be NULL. */
bool config_read_folder(walker *walk, const char *path, struct config_files *files,
                        struct diagnostics *diagnostics, const struct folder_watcher *watcher);

/* Whether a file or folder of this name is passed over, with all that is in it. */
bool config_name_is_hidden(const char *name);

/* Whether a file of this name may be read, or draw a warning as flow.yaml.txt does. */
bool config_name_matters(const char *name);

#endif
