#include "proto/os/self.h"

#include "proto/base/utf8.h"
#include "proto/os/native_windows.h"
#include <stdlib.h>

#define KEPT_VARIABLES 4
/* Far past the limit of anything that we take from a variable. */
#define LONGEST_VALUE 4096

int64_t self_id(void) {
    return GetCurrentProcessId();
}

/* With no fork, no other process's id is ever inherited. */
bool self_has_outlived(int64_t id) {
    (void)id;
    return false;
}

const char *self_variable(const char *name) {
    static _Thread_local char kept[KEPT_VARIABLES][LONGEST_VALUE];
    static _Thread_local unsigned asked;
    wchar_t *wide_name = wide_of(name);
    DWORD units = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    wchar_t *wide = units ? calloc(units, sizeof *wide) : NULL;
    struct buffer value = {0};
    if (wide && GetEnvironmentVariableW(wide_name, wide, units) < units) wide_add_utf8(&value, wide);
    char *text = kept[asked++ % KEPT_VARIABLES];
    utf8_copy(text, LONGEST_VALUE, buffer_slice(&value));
    buffer_free(&value);
    free(wide);
    free(wide_name);
    return *text ? text : NULL;
}
