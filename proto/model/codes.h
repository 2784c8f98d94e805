/* The protocol's vocabularies. Each is one table of words, indexed by its enum. */
#ifndef PROTO_MODEL_CODES_H
#define PROTO_MODEL_CODES_H

#include "proto/base/slice.h"

#define CHANNEL_COUNT 8
#define NO_CHANNEL (-1)
#define ALL_CHANNELS 0xffU
#define CHANNEL_LIST "Global, UI, Characters, AI, Cameras, Systems, LevelLogic, Actors"
#define TYPE_LIST "Actor, GameMode, PlayerController, GameState, PlayerState, Character, Pawn, HUD"

#define SUCCESS_WORD "success"

enum code { CODE_SUCCESS, CODE_INVALID_CONTEXT, CODE_VALIDATION_ERROR, CODE_CONFLICT, CODE_REDUNDANT_STATE };

enum reason {
    REASON_NONE,
    REASON_UNKNOWN_CHANNEL,
    REASON_MALFORMED_TAG,
    REASON_OUTSIDE_CHANNEL,
    REASON_UNDECLARED,
    REASON_UNEXPECTED_STATE,
    REASON_TERMINAL,
    REASON_NOT_ALLOWED,
    REASON_VETOED,
    REASON_NO_PREVIOUS,
    REASON_REVERT_FORBIDDEN,
    REASON_EMPTY_BATCH,
    REASON_CONDITION,
    REASON_ENDLESS,
    REASON_STACK_FULL,
    REASON_EMPTY_STACK,
};

/* These numbers are stored in databases. KIND_OTHER, a newer peer's, is never stored and has no word here. */
enum kind { KIND_OTHER = -1, KIND_SET, KIND_REVERT, KIND_FORCE, KIND_INITIAL, KIND_RENAME, KIND_COUNT };

/* How an event of one of those kinds came about. Stored too; a newer peer's word is read as VIA_NONE. */
enum via { VIA_NONE, VIA_BACK, VIA_RESTORE, VIA_REENTER, VIA_FOLLOW, VIA_TIMEOUT, VIA_COUNT };

enum rpc_error {
    RPC_OK,
    RPC_BAD_REQUEST,
    RPC_UNKNOWN_METHOD,
    RPC_FORBIDDEN,
    RPC_LIMIT,
    RPC_STORAGE,
    RPC_NOT_FOUND
};

enum base_type {
    TYPE_ACTOR,
    TYPE_GAME_MODE,
    TYPE_PLAYER_CONTROLLER,
    TYPE_GAME_STATE,
    TYPE_PLAYER_STATE,
    TYPE_CHARACTER,
    TYPE_PAWN,
    TYPE_HUD,
    TYPE_COUNT,
};

enum role { ROLE_HOST, ROLE_SERVER, ROLE_OWNER, ROLE_REMOTE };

/* Each list ends with NULL. */
extern const char *const channel_words[],
    *const code_words[], *const reason_words[], *const kind_words[], *const via_words[],
                                                                         *const type_words[],
                                                                             *const role_words[];

/* The index of a word in one of the lists, or -1. */
int word_index(const char *const *words, slice word);

/* A channel by its name in any letter case, or by its digit; -1 if there is none. */
int channel_find(slice name);

#endif
