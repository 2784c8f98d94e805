/* Names that differ to a program and not to a reader: by letter case, by the way that an accent is encoded,
 * by full-width forms or unseen characters, or by letters such as the Latin and the Cyrillic C, or O and 0.
 */
#ifndef CONFIG_LOOKALIKE_H
#define CONFIG_LOOKALIKE_H

#include "server/config/diagnostics.h"

/* Adds the text in a form that is the same for all that look like it. */
void lookalike_fold(slice text, struct buffer *out);

/* Whether a character beyond ASCII passes for ASCII letters or digits. */
bool lookalike_passes_for_ascii(uint32_t point);

/* Warns that `name` only looks like `other`, and says where they differ. `other_origin` may have no file. */
void lookalike_report(struct diagnostics *diagnostics, slice name, struct origin origin, slice other,
                      struct origin other_origin);

#endif
