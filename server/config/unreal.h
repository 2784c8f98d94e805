/* Reads Unreal's DefaultGameplayTags.ini and the files of Config/Tags. */
#ifndef CONFIG_UNREAL_H
#define CONFIG_UNREAL_H

#include "server/config/diagnostics.h"

/* A declared tag, or with `target` a redirect. Both are well formed. */
struct unreal_row {
    struct origin origin;
    slice tag, target;
};

/* Adds the rows of decoded text to `rows`. A row that cannot be read is a warning. */
void unreal_parse(const char *file, slice text, struct arena *arena, struct list *rows,
                  struct diagnostics *diagnostics);

#endif
