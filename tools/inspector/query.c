#include "tools/inspector/query.h"

#include "proto/base/limits.h"
#include "proto/model/codes.h"
#include <stdlib.h>

#define FEWEST_SAMPLES 2
#define MOST_SAMPLES 256

const char *query_text(struct MHD_Connection *request, const char *name) {
    return MHD_lookup_connection_value(request, MHD_GET_ARGUMENT_KIND, name);
}

static int64_t number_in(const char *text) {
    return text ? strtoll(text, NULL, 10) : 0;
}

static int64_t time_within_range(double time_us) {
    if (time_us < 0) return 0;
    return time_us > 1e18 ? INT64_MAX : (int64_t)time_us;
}

static void build_times(struct MHD_Connection *request, int64_t count, gf_builder *params) {
    if (count < FEWEST_SAMPLES) count = FEWEST_SAMPLES;
    if (count > MOST_SAMPLES) count = MOST_SAMPLES;
    double start = (double)number_in(query_text(request, "start"));
    double end = (double)number_in(query_text(request, "end"));
    double step = (end - start) / (double)(count - 1);
    gf_build_list(params);
    for (int64_t i = 0; i < count; i++) gf_build_int(params, time_within_range(start + step * (double)i));
    gf_build_end(params);
}

static const char *role_in(const char *text) {
    int64_t role = number_in(text);
    return role >= GF_ROLE_HOST && role <= GF_ROLE_REMOTE ? role_words[role] : text;
}

static void build_value(struct MHD_Connection *request, const struct parameter *parameter,
                        gf_builder *params) {
    const char *text = parameter->name ? query_text(request, parameter->name) : NULL;
    if (!text) text = "";
    gf_channel channel = GF_CHANNEL_COUNT;
    switch (parameter->form) {
    case FORM_UNUSED: break;
    case FORM_TEXT:
    case FORM_FILLED_TEXT: gf_build_string(params, text); break;
    case FORM_NUMBER:
    case FORM_NONZERO: gf_build_int(params, number_in(text)); break;
    case FORM_CHANNEL:
        gf_channel_find(text, &channel);
        gf_build_int(params, channel);
        break;
    case FORM_ROLE: gf_build_string(params, role_in(text)); break;
    case FORM_TIMES: build_times(request, number_in(text), params); break;
    case FORM_SWITCH: gf_build_bool(params, number_in(text) != 0); break;
    case FORM_TRUE: gf_build_bool(params, true); break;
    }
}

static bool is_given(struct MHD_Connection *request, const struct parameter *option) {
    if (option->form == FORM_UNUSED) return false;
    if (option->unless && number_in(query_text(request, option->unless))) return false;
    if (!option->name) return true;
    const char *text = query_text(request, option->name);
    if (!text) return false;
    if (option->form == FORM_FILLED_TEXT) return *text != '\0';
    if (option->form == FORM_NONZERO) return number_in(text) != 0;
    return true;
}

void query_build(struct MHD_Connection *request, const struct route *route, gf_builder *params) {
    for (size_t i = 0; i < COUNT_OF(route->arguments); i++)
        build_value(request, &route->arguments[i], params);
    gf_build_map(params);
    for (size_t i = 0; i < COUNT_OF(route->options); i++) {
        const struct parameter *option = &route->options[i];
        if (!is_given(request, option)) continue;
        gf_build_string(params, option->option ? option->option : option->name);
        build_value(request, option, params);
    }
    gf_build_end(params);
}
