#include "proto/model/codes.h"

#define EACH_CHANNEL(X)                                                                                      \
    X("Global") X("UI") X("Characters") X("AI") X("Cameras") X("Systems") X("LevelLogic") X("Actors")
#define AS_WORD(word) word,
#define AS_SLICE(word) {word, sizeof(word) - 1},

/* Each request names one, so their lengths are known beforehand. */
static const slice channel_names[CHANNEL_COUNT] = {EACH_CHANNEL(AS_SLICE)};
const char *const channel_words[] = {EACH_CHANNEL(AS_WORD) NULL};
const char *const code_words[] = {SUCCESS_WORD, "invalid_context", "validation_error",
                                  "conflict",   "redundant_state", NULL};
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
        if (slice_equal_fold(name, channel_names[i])) return i;
    return -1;
}
