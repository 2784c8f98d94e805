#include "tools/shared/instance_file.h"

#include <inttypes.h>
#include <stdio.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_safe(char c, size_t at) {
    char lower = ascii_lower(c);
    return (lower >= 'a' && lower <= 'z') || is_digit(c) || c == '_' || (c == '-' && at > 0);
}

static bool is_device(slice name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", NULL}, *const ports[] = {"com", "lpt",
                                                                                               NULL};
    if (name.len == 4 && is_digit(name.ptr[3])) return slice_index_fold(ports, (slice){name.ptr, 3}) >= 0;
    return slice_index_fold(devices, name) >= 0;
}

struct instance_file instance_file_stem(slice instance) {
    struct instance_file stem = {0};
    bool is_plain = instance.len && instance.len <= INSTANCE_FILE_PLAIN_BYTES && !is_device(instance);
    size_t at = 0;
    for (; at < instance.len && at < INSTANCE_FILE_PLAIN_BYTES; at++) {
        char c = instance.ptr[at];
        stem.text[at] = '_';
        if (is_safe(c, at)) stem.text[at] = c;
        if (stem.text[at] != c || ascii_lower(c) != c) is_plain = false;
    }
    if (!is_plain)
        snprintf(stem.text + at, sizeof stem.text - at, "+%016" PRIx64,
                 slice_fingerprint(FINGERPRINT_START, instance));
    return stem;
}
