/* The lines that version control leaves in a file whose merge is not finished. */
#ifndef CONFIG_MERGE_MARKS_H
#define CONFIG_MERGE_MARKS_H

#include "server/config/diagnostics.h"

/* Whether a line is a conflict marker of git, Subversion, Mercurial or Perforce. */
bool merge_mark_is(slice line);

/* The number of the first such line in decoded text, or 0. */
uint32_t merge_mark_find(slice text);

void merge_mark_warn(struct origin origin, struct diagnostics *diagnostics);

#endif
