/* Loads a folder of config files, or one file, with no daemon, and shows diagnostics as a compiler does. */
#ifndef CLI_CONFIG_FOLDER_H
#define CLI_CONFIG_FOLDER_H

#include "server/config/config.h"
#include <gameflow.h>

/* Exits unless it is named as a config file. Says so if taking it alone leaves others out. */
void config_file_accept(const char *path);

/* A file stands for a folder that holds it alone. Exits if the path is neither. False, with errors, if
 * something in it cannot be read. */
bool read_config_folder(const char *path, struct config_files *files, struct diagnostics *diagnostics);

/* Adds the path of one of the files that were read from `path`, as it is seen from the current folder. */
void config_file_add_path(struct buffer *out, const char *path, const char *name);

/* Each with its line of the file and a caret. */
void print_diagnostics(const char *path, const struct config_files *files,
                       const struct diagnostics *diagnostics);

/* Adds them to a map, in the form of the daemon's own report. */
void entry_diagnostics(gf_builder *map, const char *key, const struct diagnostics *diagnostics);

/* "path/file:line: its text", safe for a terminal. */
void config_file_quote(struct buffer *out, const char *path, const struct config_files *files,
                       const struct origin *origin);

/* Exits on errors. Diagnostics go to standard error. */
struct config *load_config_or_fail(const char *path);

#endif
