#include "server/config/models/keys.h"

#include <stddef.h>

const char *const top_keys[] = {"channels", "construction", NULL};
const char *const channel_keys[] = {"root",      "initial", "strict",     "states",
                                    "redirects", "rules",   "hold_while", NULL};
const char *const rule_keys[] = {"allow",       "deny",         "revert", "terminal", "error_code",
                                 "description", "always_allow", "closed", "default",  "requires",
                                 "excludes",    "sets",         "stack",  "timeout",  NULL};
const char *const timeout_keys[] = {"after", "go", NULL};
const char *const part_keys[] = {"settings", "slots",    "assets", "types",
                                 "classes",  "profiles", "levels", NULL};
const char *const settings_keys[] = {"validate_on_startup", "verbose_log", "default_game_mode", NULL};
const char *const slot_keys[] = {"asset", "class_source", "class", NULL};
const char *const studio_keys[] = {"extends", "fields", NULL};
const char *const declaration_keys[] = {"type", "default", "required", NULL};
const char *const component_keys[] = {"class",       "name",   "capability", "client_only",
                                      "server_only", "remove", NULL};
const char *const layer_keys[] = {"class", "z_order", "tag", NULL};
