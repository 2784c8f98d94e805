/* A small set of pointers, in the order of their coming. It lasts until the test ends. */
#ifndef TESTS_SET_H
#define TESTS_SET_H

#include "tests/support/check.h"

#define SET_SIZE(set) BUFFER_COUNT(set, const void *)
#define SET_ITEM(set, index) (BUFFER_ITEMS(set, const void *)[index])

struct buffer *set_new(void);
void set_add(struct buffer *set, const void *item);
bool set_has(const struct buffer *set, const void *item);

/* For sets of texts. */
bool set_has_text(const struct buffer *set, const char *wanted);
/* A line "label: text" for each text that `others` lacks. */
const char *set_only_in(const struct buffer *set, const struct buffer *others, const char *label);

#endif
