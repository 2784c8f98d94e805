/* The keys of each mapping in a YAML file, as NULL-ended lists. The JSON Schema lists the same. */
#ifndef CONFIG_KEYS_H
#define CONFIG_KEYS_H

enum { TOP_CHANNELS, TOP_CONSTRUCTION, TOP_KEYS };
enum {
    CHANNEL_ROOT,
    CHANNEL_INITIAL,
    CHANNEL_STRICT,
    CHANNEL_STATES,
    CHANNEL_REDIRECTS,
    CHANNEL_RULES,
    CHANNEL_HOLD_WHILE,
    CHANNEL_KEYS
};
enum {
    RULE_ALLOW,
    RULE_DENY,
    RULE_REVERT,
    RULE_TERMINAL,
    RULE_ERROR_CODE,
    RULE_DESCRIPTION,
    RULE_ALWAYS_ALLOW,
    RULE_CLOSED,
    RULE_DEFAULT,
    RULE_REQUIRES,
    RULE_EXCLUDES,
    RULE_SETS,
    RULE_STACK,
    RULE_TIMEOUT,
    RULE_KEYS
};
enum { TIMEOUT_AFTER, TIMEOUT_GO, TIMEOUT_KEYS };
enum {
    PART_SETTINGS,
    PART_SLOTS,
    PART_ASSETS,
    PART_TYPES,
    PART_CLASSES,
    PART_PROFILES,
    PART_LEVELS,
    PART_KEYS
};
enum { SETTINGS_VALIDATE, SETTINGS_VERBOSE, SETTINGS_GAME_MODE, SETTINGS_KEYS };
enum { SLOT_ASSET, SLOT_SOURCE, SLOT_CLASS, SLOT_KEYS };
enum { STUDIO_EXTENDS, STUDIO_FIELDS, STUDIO_KEYS };
enum { DECLARATION_TYPE, DECLARATION_DEFAULT, DECLARATION_REQUIRED, DECLARATION_KEYS };
enum {
    COMPONENT_CLASS,
    COMPONENT_NAME,
    COMPONENT_CAPABILITY,
    COMPONENT_CLIENT_ONLY,
    COMPONENT_SERVER_ONLY,
    COMPONENT_REMOVE,
    COMPONENT_KEYS
};
enum { LAYER_CLASS, LAYER_Z_ORDER, LAYER_TAG, LAYER_KEYS };

extern const char *const top_keys[];
extern const char *const channel_keys[];
extern const char *const rule_keys[];
extern const char *const timeout_keys[];
extern const char *const part_keys[];
extern const char *const settings_keys[];
extern const char *const slot_keys[];
extern const char *const studio_keys[];
extern const char *const declaration_keys[];
extern const char *const component_keys[];
extern const char *const layer_keys[];

#endif
