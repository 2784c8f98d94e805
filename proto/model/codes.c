#include "proto/model/codes.h"

const char *const channel_words[] = {"Global",  "UI",         "Characters", "AI", "Cameras",
                                     "Systems", "LevelLogic", "Actors",     NULL};
const char *const code_words[] = {"success",  "invalid_context", "validation_error",
                                  "conflict", "redundant_state", NULL};
const char *const reason_words[] = {"",           "unknown_channel",  "malformed_tag",    "outside_channel",
                                    "undeclared", "unexpected_state", "terminal",         "not_allowed",
                                    "vetoed",     "no_previous",      "revert_forbidden", "empty_batch",
                                    "condition",  "endless",          "stack_full",       "empty_stack",
                                    NULL};
const char *const kind_words[] = {"set", "revert", "force", "initial", "rename", NULL};
const char *const via_words[] = {"", "back", "restore", "reenter", "follow", "timeout", NULL};
const char *const type_words[] = {
    "Actor", "GameMode", "PlayerController", "GameState", "PlayerState", "Character", "Pawn", "HUD", NULL};
const char *const role_words[] = {"host", "server", "owner", "remote", NULL};

int word_index(const char *const *words, slice word) {
    for (int i = 0; words[i]; i++)
        if (slice_is(word, words[i])) return i;
    return -1;
}

int channel_find(slice name) {
    if (name.len == 1 && name.ptr[0] >= '0' && name.ptr[0] < '0' + CHANNEL_COUNT) return name.ptr[0] - '0';
    for (int i = 0; i < CHANNEL_COUNT; i++)
        if (slice_equal_fold(name, slice_of(channel_words[i]))) return i;
    return -1;
}
