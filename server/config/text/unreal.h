/* Reads Unreal's DefaultGameplayTags.ini and the files of Config/Tags. */
#ifndef CONFIG_UNREAL_H
#define CONFIG_UNREAL_H

#include "server/config/diagnostics.h"

/* A declared tag, or with `target` a redirect. Both are well formed. Only `target` may be Unreal's None. */
struct unreal_row {
    struct origin origin;
    slice tag, target;
};

enum unreal_line { UNREAL_OTHER, UNREAL_TAG, UNREAL_REDIRECT, UNREAL_TABLE, UNREAL_MISSPELT };

/* What a line is meant to be, whether or not the rest of it can be read. */
enum unreal_line unreal_line_kind(slice line);

/* Unreal's word for no tag. A redirect to it says that the old tag was deleted. */
static inline bool unreal_is_none(slice tag) {
    return slice_equal_fold(tag, slice_of("None"));
}

/* Adds the rows of decoded text to `rows`. A row that cannot be read is a warning. Only the tags need be
 * UTF-8. */
void unreal_parse(const char *file, slice text, struct arena *arena, struct list *rows,
                  struct diagnostics *diagnostics);

#endif
