#include "server/construction/types.h"

#define OF(type) (1U << TYPE_##type)
#define EVERY_TYPE 0xffU

const char *const value_kind_words[] = {"bool", "int", "float", "string", "tag", "list", "map", NULL};

const struct builtin_field builtin_fields[] = {
    {"components", VALUE_COMPONENTS, EVERY_TYPE, 0, 0},
    {"required_components", VALUE_STRINGS, EVERY_TYPE, 0, 0},
    {"system_configs", VALUE_TAG_MAP, EVERY_TYPE, 0, 0},
    {"granted_tags", VALUE_TAGS, EVERY_TYPE, 0, 0},
    {"save", VALUE_BOOL, EVERY_TYPE, 0, 0},
    {"save_domain", VALUE_TAG, EVERY_TYPE, 0, 0},
    {"listen_flow", VALUE_BOOL, EVERY_TYPE, OF(HUD), 0},
    {"listen_level", VALUE_BOOL, EVERY_TYPE, OF(HUD) | OF(GAME_MODE), 0},
    {"listen_loading", VALUE_BOOL, EVERY_TYPE, OF(HUD) | OF(GAME_MODE), 0},
    {"pawn_class", VALUE_STRING, OF(GAME_MODE), 0, 0},
    {"player_controller_class", VALUE_STRING, OF(GAME_MODE), 0, 0},
    {"player_state_class", VALUE_STRING, OF(GAME_MODE), 0, 0},
    {"game_state_class", VALUE_STRING, OF(GAME_MODE), 0, 0},
    {"hud_class", VALUE_STRING, OF(GAME_MODE), 0, 0},
    {"spectator_class", VALUE_STRING, OF(GAME_MODE), 0, 0},
    {"input_config", VALUE_STRING, OF(PLAYER_CONTROLLER), 0, 0},
    {"camera_config", VALUE_STRING, OF(PLAYER_CONTROLLER), 0, 0},
    {"show_mouse_cursor", VALUE_BOOL, OF(PLAYER_CONTROLLER), 0, 0},
    {"initial_state_tags", VALUE_TAGS, OF(GAME_STATE), 0, 0},
    {"initial_player_tags", VALUE_TAGS, OF(PLAYER_STATE), 0, 0},
    {"ability_config", VALUE_STRING, OF(CHARACTER), 0, 0},
    {"walk_speed", VALUE_SPEED, OF(CHARACTER), OF(CHARACTER), 600},
    {"run_speed", VALUE_SPEED, OF(CHARACTER), OF(CHARACTER), 1200},
    {"use_default_movement", VALUE_BOOL, OF(PAWN), OF(PAWN), 0},
    {"main_widget_class", VALUE_STRING, OF(HUD), 0, 0},
    {"layers", VALUE_LAYERS, OF(HUD), 0, 0},
    {0},
};
