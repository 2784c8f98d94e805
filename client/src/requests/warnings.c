#include "client/src/requests/warnings.h"

void warnings_tell(struct warnings *warnings, slice text) {
    if (!text.len || !warnings->on_warning) return;
    struct fault warning;
    fault_format(&warning, "%.*s", SLICE_ARG(text));
    if (strcmp(warning.message, warnings->last.message) == 0) return;
    warnings->last = warning;
    warnings->on_warning(warning.message, warnings->user);
}
