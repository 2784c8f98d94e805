#include "tools/inspector/routes.h"

#include "proto/base/limits.h"
#include <string.h>

/* clang-format off */
#define NOTE_OPTIONS \
    {"run", .form = FORM_NONZERO}, {"limit", .form = FORM_NONZERO}, {"after", .form = FORM_NUMBER}, \
    {"before", .form = FORM_NONZERO}, {"after_time_us", .form = FORM_NUMBER}, \
    {"before_time_us", .form = FORM_NUMBER}, {"newest", .form = FORM_SWITCH}, {"search", .form = FORM_FILLED_TEXT}
#define REVISION {"revision", .form = FORM_NUMBER}
#define MOMENT {"at", .form = FORM_NUMBER}, {"time", FORM_NUMBER, .option = "at_time_us"}
/* clang-format on */

static const struct route routes[] = {
    {"status", .options = {MOMENT}},
    {"history", .long_with = "search",
     .options = {{"channel", .form = FORM_CHANNEL},
                 {"under", .form = FORM_FILLED_TEXT},
                 {"under", FORM_TRUE, .option = "redirected"},
                 {"source", .form = FORM_FILLED_TEXT},
                 {"run", .form = FORM_NONZERO},
                 {"after", .form = FORM_NONZERO},
                 {"before", .form = FORM_NONZERO},
                 {"limit", .form = FORM_NONZERO},
                 {"search", .form = FORM_FILLED_TEXT},
                 {"explain", .form = FORM_SWITCH},
                 {NULL, FORM_TRUE, .option = "newest", .unless = "oldest"}}},
    {"samples", .arguments = {{"count", .form = FORM_TIMES}}},
    {"runs", .options = {{"after", .form = FORM_NUMBER}, {"limit", .form = FORM_NONZERO}}},
    {"markers", .options = {NOTE_OPTIONS}},
    {"refusals", .options = {NOTE_OPTIONS, {"channel", .form = FORM_CHANNEL}}},
    {"rules", .arguments = {{"channel", .form = FORM_CHANNEL}}, .options = {REVISION}},
    {"allowed", .arguments = {{"channel", .form = FORM_CHANNEL}},
     .options = {{"from", .form = FORM_TEXT}, MOMENT, REVISION}},
    {"can_change", .arguments = {{"channel", .form = FORM_CHANNEL}, {"tag", .form = FORM_TEXT}}},
    {"can_revert", .arguments = {{"channel", .form = FORM_CHANNEL}}},
    {"can_back", .arguments = {{"channel", .form = FORM_CHANNEL}}},
    {"graph", .arguments = {{"channel", .form = FORM_CHANNEL}},
     .options = {{"format", .form = FORM_FILLED_TEXT}, REVISION}},
    {"layout", "graph", .lays_out = true, .arguments = {{"channel", .form = FORM_CHANNEL}},
     .options = {REVISION}},
    {"construct", .arguments = {{"type", .form = FORM_TEXT}},
     .options = {{"world", .form = FORM_FILLED_TEXT},
                 {"level", .form = FORM_FILLED_TEXT},
                 {"asset", .form = FORM_FILLED_TEXT},
                 {"profile", .form = FORM_TEXT},
                 {"role", .form = FORM_ROLE},
                 REVISION}},
    {"assets", .options = {REVISION}},
    {.name = "worlds"},
    {"instances", .of_whole = true,
     .options = {{"limit", .form = FORM_NONZERO}, {"search", .form = FORM_FILLED_TEXT}}},
    {"config", "config_status", .of_whole = true, .options = {REVISION}},
    {"set", .changes = true, .arguments = {{"channel", .form = FORM_CHANNEL}, {"tag", .form = FORM_TEXT}},
     .options = {{"expect", .form = FORM_TEXT}, {"outcome", FORM_TRUE, .option = "snapshot"}}},
    {"revert", .changes = true, .arguments = {{"channel", .form = FORM_CHANNEL}},
     .options = {{"expect", .form = FORM_TEXT}, {"outcome", FORM_TRUE, .option = "snapshot"}}},
    {"back", .changes = true, .arguments = {{"channel", .form = FORM_CHANNEL}},
     .options = {{"to", .form = FORM_FILLED_TEXT},
                 {"expect", .form = FORM_TEXT},
                 {"outcome", FORM_TRUE, .option = "snapshot"}}},
    {"mark", .changes = true, .arguments = {{"text", .form = FORM_TEXT}}},
    {"restore", "save", .changes = true, .restores = true, .options = {MOMENT}},
};

const struct route *route_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (strcmp(routes[i].name, name) == 0) return &routes[i];
    return NULL;
}
