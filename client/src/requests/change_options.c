#include "client/src/requests/change_options.h"

#include "proto/wire/keys.h"

const char *change_options_stray(const gf_change_options *options, unsigned taken) {
    if (options->source && !(taken & TAKES_SOURCE)) return KEY_SOURCE;
    if (options->has_frame && !(taken & TAKES_FRAME)) return KEY_FRAME;
    if (options->expect && !(taken & TAKES_EXPECT)) return KEY_EXPECT;
    if (options->force && !(taken & TAKES_FORCE)) return KEY_FORCE;
    if (options->skip_redundant && !(taken & TAKES_SKIP_REDUNDANT)) return KEY_SKIP_REDUNDANT;
    if (options->to && !(taken & TAKES_TO)) return KEY_TO;
    if (options->data_count && !(taken & TAKES_DATA)) return KEY_DATA;
    if (options->channels && !(taken & TAKES_CHANNELS)) return KEY_CHANNELS;
    if (options->push && !(taken & TAKES_PUSH)) return KEY_PUSH;
    if (options->reenter && !(taken & TAKES_REENTER)) return KEY_REENTER;
    return NULL;
}
