/* A configuration as its named texts. Zero-initialise to start. */
#ifndef CONFIG_FILES_H
#define CONFIG_FILES_H

#include "server/config/diagnostics.h"

struct config_file {
    slice name, text; /* both end in NUL */
};

struct config_files {
    struct arena arena;
    struct list items; /* struct config_file */
    size_t bytes;
};

enum file_format { FORMAT_NONE, FORMAT_YAML, FORMAT_UNREAL };

enum file_format config_file_format(slice name);

/* Whether a name is relative and stays inside its folder, so that it is safe to write it out again. */
bool config_file_name_is_safe(slice name);

/* False, with an error that names the limit, if one more file of this size would pass it. */
bool config_files_have_room(const struct config_files *files, slice name, size_t size,
                            struct diagnostics *diagnostics);

/* Copies a file in. False, with an error, for a bad name or past a limit. */
bool config_files_add(struct config_files *files, slice name, slice text, struct diagnostics *diagnostics);

/* By name, the order in which files merge. */
void config_files_sort(struct config_files *files);

/* Both must be sorted. */
bool config_files_equal(const struct config_files *a, const struct config_files *b);

/* As the protocol has them: [{name, text}, ...]. */
void config_files_pack(const struct config_files *files, struct buffer *out);

void config_files_free(struct config_files *files);

#endif
