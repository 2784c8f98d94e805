#include "tools/inspector/routes.h"

#include "proto/base/limits.h"
#include <string.h>

static const struct route routes[] = {
    {"status",
     .options = {{"at", .form = FORM_NUMBER}, {"time", FORM_NUMBER, .option = "at_time_us", .unless = "at"}}},
    {"history", .options = {{"channel", .form = FORM_CHANNEL},
                            {"under", .form = FORM_FILLED_TEXT},
                            {"under", FORM_TRUE, .option = "redirected"},
                            {"source", .form = FORM_FILLED_TEXT},
                            {"run", .form = FORM_NONZERO},
                            {"after", .form = FORM_NONZERO},
                            {"before", .form = FORM_NONZERO},
                            {"limit", .form = FORM_NONZERO},
                            {NULL, FORM_TRUE, .option = "newest"}}},
    {"samples", .arguments = {{"count", .form = FORM_TIMES}}},
    {"runs", .options = {{"after", .form = FORM_NUMBER}}},
    {"markers", .options = {{"after", .form = FORM_NUMBER}}},
    {"refusals", .options = {{"after", .form = FORM_NUMBER}}},
    {"rules", .arguments = {{"channel", .form = FORM_CHANNEL}}},
    {"allowed", .arguments = {{"channel", .form = FORM_CHANNEL}}, .options = {{"from", .form = FORM_TEXT}}},
    {"graph", .arguments = {{"channel", .form = FORM_CHANNEL}}},
    {"layout", "graph", .lays_out = true, .arguments = {{"channel", .form = FORM_CHANNEL}}},
    {"construct", .arguments = {{"type", .form = FORM_TEXT}},
     .options = {{"world", .form = FORM_FILLED_TEXT},
                 {"asset", .form = FORM_FILLED_TEXT},
                 {"profile", .form = FORM_TEXT},
                 {"role", .form = FORM_ROLE}}},
    {.name = "assets"},
    {.name = "worlds"},
    {"instances", .of_whole = true},
    {"config", "config_status", .of_whole = true},
    {"set", .changes = true, .arguments = {{"channel", .form = FORM_CHANNEL}, {"tag", .form = FORM_TEXT}},
     .options = {{"expect", .form = FORM_TEXT}, {"outcome", FORM_TRUE, .option = "snapshot"}}},
    {"revert", .changes = true, .arguments = {{"channel", .form = FORM_CHANNEL}},
     .options = {{"expect", .form = FORM_TEXT}, {"outcome", FORM_TRUE, .option = "snapshot"}}},
    {"back", .changes = true, .arguments = {{"channel", .form = FORM_CHANNEL}},
     .options = {{"to", .form = FORM_FILLED_TEXT},
                 {"expect", .form = FORM_TEXT},
                 {"outcome", FORM_TRUE, .option = "snapshot"}}},
    {"mark", .changes = true, .arguments = {{"text", .form = FORM_TEXT}}},
    {"restore", "save", .changes = true, .restores = true,
     .options = {{"at", .form = FORM_NUMBER}, {"time", FORM_NUMBER, .option = "at_time_us", .unless = "at"}}},
};

const struct route *route_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (strcmp(routes[i].name, name) == 0) return &routes[i];
    return NULL;
}
