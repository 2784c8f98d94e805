#include "tools/cli/constants.h"

#include "proto/base/utf8.h"
#include "tools/cli/cli.h"

const char *const language_words[] = {"c", "csharp", "gdscript", NULL};

/* Keywords are in lower case, and no constant is. These are what every class inherits. */
static const char *const csharp_names[] = {"Equals",          "Finalize",        "GetHashCode", "GetType",
                                           "MemberwiseClone", "ReferenceEquals", "ToString",    NULL};

/* Godot 4.6's keywords, types and classes that have no lower case, and the constants of Object. */
/* clang-format off */
static const char *const gdscript_names[] = {
    "_", "INF", "NAN", "PI", "TAU",
    "AABB", "CCDIK3D", "FABRIK3D", "IP", "JSON", "JSONRPC", "OS", "RID", "UPNP", "XRVRS",
    "CONNECT_APPEND_SOURCE_OBJECT", "CONNECT_DEFERRED", "CONNECT_ONE_SHOT", "CONNECT_PERSIST",
    "CONNECT_REFERENCE_COUNTED", "NOTIFICATION_EXTENSION_RELOADED", "NOTIFICATION_POSTINITIALIZE",
    "NOTIFICATION_PREDELETE", NULL};
/* clang-format on */

static bool is_among(slice name, const char *const *words) {
    for (; *words; words++)
        if (slice_is(name, *words)) return true;
    return false;
}

static bool is_taken_by_language(enum language language, slice name) {
    return is_among(name, language == LANGUAGE_CSHARP ? csharp_names : gdscript_names);
}

bool constants_is_reserved(enum language language, slice name) {
    return is_taken_by_language(language, name) || is_among(name, channel_words);
}

static bool is_lower(uint32_t c) {
    return c >= 'a' && c <= 'z';
}

static bool is_digit(uint32_t c) {
    return c >= '0' && c <= '9';
}

static bool is_word_character(uint32_t c) {
    return is_lower(c) || (c >= 'A' && c <= 'Z') || is_digit(c);
}

static char upper(uint32_t c) {
    return (char)(is_lower(c) ? c - 'a' + 'A' : c);
}

/* Or 0, if there is none. */
static uint32_t last_character(const struct buffer *out) {
    return out->len ? (unsigned char)out->data[out->len - 1] : 0;
}

/* InGame.Paused becomes IN_GAME_PAUSED. What ASCII lacks is spelled by its code point. */
static void add_upper_case(struct buffer *out, slice text) {
    for (uint32_t point, before = 0; text.len; before = point) {
        text = slice_from(text, utf8_decode(text, &point));
        if (is_lower(before) && point >= 'A' && point <= 'Z') buffer_add_char(out, '_');
        if (is_word_character(point))
            buffer_add_char(out, upper(point));
        else if (point >= 0x80)
            buffer_printf(out, "u%04X", (unsigned)point);
        else if (out->len && last_character(out) != '_')
            buffer_add_char(out, '_');
    }
}

/* in_game.Paused becomes InGamePaused, and World.1.2 becomes World1_2. */
static void add_pascal_case(struct buffer *out, slice text) {
    for (uint32_t point, before = 0; text.len; before = point) {
        text = slice_from(text, utf8_decode(text, &point));
        bool starts_word = before < 0x80 && !is_word_character(before);
        if (starts_word && is_digit(point) && is_digit(last_character(out))) buffer_add_char(out, '_');
        if (is_word_character(point))
            buffer_add_char(out, (char)(starts_word ? upper(point) : (char)point));
        else if (point >= 0x80)
            buffer_printf(out, "u%04X", (unsigned)point);
    }
}

static bool is_unusable(const struct naming *naming, int channel, slice name) {
    if (channel < 0)
        return constants_is_reserved(naming->language, name) || slice_is(name, naming->class_name);
    if (naming->language == LANGUAGE_CSHARP && slice_is(name, channel_words[channel])) return true;
    return is_taken_by_language(naming->language, name);
}

/* The name that the tag has unless another would share it. */
static void spell(const struct rules *rules, const struct naming *naming, const struct known_tag *tag,
                  struct buffer *out) {
    slice text = tag->channel < 0 ? tag->name : rules_short(rules, tag->channel, tag->name);
    out->len = 0;
    if (naming->language == LANGUAGE_C) {
        buffer_add_text(out, naming->prefix);
        if (tag->channel >= 0) {
            add_upper_case(out, slice_of(channel_words[tag->channel]));
            buffer_add_char(out, '_');
        }
        add_upper_case(out, text);
        return;
    }
    if (naming->language == LANGUAGE_CSHARP)
        add_pascal_case(out, text);
    else
        add_upper_case(out, text);
    if (!out->len || is_digit((unsigned char)out->data[0])) {
        buffer_add_char(out, '_');
        must_have(out->failed ? NULL : out);
        memmove(out->data + 1, out->data, out->len - 1);
        out->data[0] = '_';
    }
    while (!out->failed && is_unusable(naming, tag->channel, buffer_slice(out))) buffer_add_char(out, '_');
}

static bool is_wanted(const struct rules *rules, const struct known_tag *tag) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (tag_is_under(name_slice(&rules->roots[channel]), tag->name)) return false;
    return !tag->redirect && (tag->declared || tag->channel >= 0);
}

static unsigned long long fingerprint(slice text) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (unsigned char)ascii_lower(text.ptr[i])) * 0x100000001b3U;
    return (hash ^ hash >> 32) & 0xffffffffU;
}

static slice keep(struct rules *rules, const struct buffer *name) {
    slice copy = arena_copy(&rules->arena, buffer_slice(name));
    must_have(name->failed || !copy.ptr ? NULL : rules);
    return copy;
}

/* Where names must differ: 0 is the outermost, and each channel's class follows. */
static int scope_of(const struct naming *naming, const struct known_tag *tag) {
    return naming->language == LANGUAGE_C ? 0 : tag->channel + 1;
}

struct constant *constants_list(struct rules *rules, const struct naming *naming, size_t *count) {
    struct constant *constants =
        must_have(arena_alloc(&rules->arena, (rules->tags.count + 1) * sizeof *constants));
    struct table taken[CHANNEL_COUNT + 1] = {0}, shared[CHANNEL_COUNT + 1] = {0};
    struct buffer name = {0};
    *count = 0;
    for (size_t i = 0; i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (!is_wanted(rules, tag)) continue;
        spell(rules, naming, tag, &name);
        struct constant *constant = &constants[(*count)++];
        *constant = (struct constant){tag, keep(rules, &name)};
        int scope = scope_of(naming, tag);
        struct table *table = table_find(&taken[scope], constant->name) ? &shared[scope] : &taken[scope];
        must_have(table_put(table, constant->name, constant) ? constant : NULL);
    }
    /* All that would share a name get a suffix, so that a new tag can never silently take over an old
     * constant. */
    for (struct constant *constant = constants; constant < constants + *count; constant++) {
        if (!table_find(&shared[scope_of(naming, constant->tag)], constant->name)) continue;
        name.len = 0;
        buffer_printf(&name, "%.*s_x%08llx", SLICE_ARG(constant->name), fingerprint(constant->tag->name));
        constant->name = keep(rules, &name);
    }
    buffer_free(&name);
    for (int scope = 0; scope <= CHANNEL_COUNT; scope++) {
        table_free(&taken[scope]);
        table_free(&shared[scope]);
    }
    return constants;
}
