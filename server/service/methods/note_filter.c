#include "server/service/methods/note_filter.h"

static int64_t int_or(const msgpack_object *option, int64_t otherwise) {
    return option ? object_int(option) : otherwise;
}

void note_filter_read(const struct call *call, struct note_filter *filter) {
    filter->run = object_int(OPTION(call, run));
    filter->after = object_int(OPTION(call, after));
    filter->before = int_or(OPTION(call, before), INT64_MAX);
    filter->after_time_us = int_or(OPTION(call, after_time_us), INT64_MIN);
    filter->before_time_us = int_or(OPTION(call, before_time_us), INT64_MAX);
    phrase_read(call, &filter->phrase);
}

bool note_filter_passes(const struct note_filter *filter, int64_t number, int64_t run, int64_t time_us) {
    if (number <= filter->after || number >= filter->before) return false;
    if (filter->run && run != filter->run) return false;
    return time_us > filter->after_time_us && time_us < filter->before_time_us;
}
