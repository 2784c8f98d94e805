/* A configuration as its named texts. Zero-initialise to start. */
#ifndef CONFIG_FILES_H
#define CONFIG_FILES_H

#include "server/config/text/ini_survey.h"

struct config_file {
    slice name, text; /* both end in NUL */
};

struct config_files {
    struct arena arena;
    struct list items; /* struct config_file */
    size_t bytes;
    struct list passed_over; /* the names, as C strings, of the .ini files that have no tag rows */
    bool passed_over_text;   /* one of them was not blank */
};

enum file_format { FORMAT_NONE, FORMAT_YAML, FORMAT_UNREAL };

enum file_format config_file_format(slice name);

/* Whether a name is relative and stays inside its folder, so that it is safe to write it out again. */
bool config_file_name_is_safe(slice name);

/* False, with an error that names the limit, if one more file of this size would pass it. */
bool config_files_have_room(const struct config_files *files, slice name, size_t size,
                            struct diagnostics *diagnostics);

/* Copies a file in, unless it is an .ini file with no tag rows: those hold a project's secrets. False, with
 * an error, for a bad name or past a limit. */
bool config_files_add(struct config_files *files, slice name, slice text, struct diagnostics *diagnostics);

void config_files_add_all(struct config_files *files, const struct config_files *more,
                          struct diagnostics *diagnostics);

/* Like config_files_add for a file of a stored revision, which is kept whatever is in it. */
bool config_files_keep(struct config_files *files, slice name, slice text, struct diagnostics *diagnostics);

/* Takes note of an .ini file in which the survey found no tag rows. False if memory ran out. */
bool config_files_pass_over(struct config_files *files, slice name, const struct ini_survey *survey,
                            struct diagnostics *diagnostics);

/* Call it after the last file. It sorts them by name, the order in which they merge. If all were passed over,
 * and not all were blank, it adds one that holds only a comment: a revision is stored and sent as its files,
 * so it needs one. */
void config_files_finish(struct config_files *files, struct diagnostics *diagnostics);

/* Whether there is only that one. */
bool config_files_are_stand_in(const struct config_files *files);

/* Both must be sorted. */
bool config_files_equal(const struct config_files *a, const struct config_files *b);

void config_files_free(struct config_files *files);

#endif
