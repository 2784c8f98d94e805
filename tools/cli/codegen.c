/* codegen: a C header with a constant for each declared tag and branch, so that a typo fails to compile. */
#include "proto/base/utf8.h"
#include "tools/cli/commands.h"
#include "tools/cli/config_folder.h"
#include <stdio.h>

static bool is_lower(uint32_t c) {
    return c >= 'a' && c <= 'z';
}

static bool is_word_character(uint32_t c) {
    return is_lower(c) || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

/* InGame.Paused becomes IN_GAME_PAUSED. What ASCII lacks is spelled by its code point. */
static void add_words(struct buffer *out, slice text) {
    for (uint32_t point, before = 0; text.len; before = point) {
        text = slice_from(text, utf8_decode(text, &point));
        if (is_lower(before) && point >= 'A' && point <= 'Z') buffer_add_char(out, '_');
        if (is_word_character(point))
            buffer_add_char(out, (char)(is_lower(point) ? point - 'a' + 'A' : point));
        else if (point >= 0x80)
            buffer_printf(out, "u%04X", (unsigned)point);
        else if (out->len && out->data[out->len - 1] != '_')
            buffer_add_char(out, '_');
    }
}

static slice identifier_of(const struct rules *rules, const struct known_tag *tag, const char *prefix,
                           struct buffer *out) {
    out->len = 0;
    buffer_add_text(out, prefix);
    if (tag->channel >= 0) {
        add_words(out, slice_of(channel_words[tag->channel]));
        buffer_add_char(out, '_');
    }
    add_words(out, tag->channel < 0 ? tag->name : rules_short(rules, tag->channel, tag->name));
    return buffer_slice(out);
}

static bool is_wanted(const struct rules *rules, const struct known_tag *tag) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        if (tag_is_under(name_slice(&rules->roots[channel]), tag->name)) return false;
    return !tag->redirect && (tag->declared || tag->channel >= 0);
}

/* Octal escapes keep the bytes whatever the compiler's character set, and "\?" rules out trigraphs. */
static void print_literal(slice text) {
    putchar('"');
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        if (c >= 0x80)
            printf("\\%03o", c);
        else
            printf("%s%c", c == '\\' || c == '?' ? "\\" : "", c);
    }
    puts("\"");
}

static unsigned long long fingerprint(slice text) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (unsigned char)ascii_lower(text.ptr[i])) * 0x100000001b3U;
    return (hash ^ hash >> 32) & 0xffffffffU;
}

int command_codegen(const struct cli *cli) {
    const char *prefix = FLAG(cli, prefix) ? FLAG(cli, prefix) : "TAG_";
    bool sound = *prefix && !(*prefix >= '0' && *prefix <= '9');
    for (const char *at = prefix; *at; at++)
        if (!is_word_character((unsigned char)*at) && *at != '_') sound = false;
    if (!sound) fail(STATUS_USAGE, "--prefix must be the start of a C name, such as MY_TAG_.");
    struct config *config = load_config_or_fail(cli->arguments[0]);
    struct rules *rules = &config->rules;
    struct table taken = {0}, shared = {0};
    struct buffer name = {0};
    for (size_t i = 0; i < rules->tags.count; i++) {
        if (!is_wanted(rules, rules->tags.items[i])) continue;
        slice identifier =
            arena_copy(&rules->arena, identifier_of(rules, rules->tags.items[i], prefix, &name));
        must_have(table_put(table_find(&taken, identifier) ? &shared : &taken, identifier, config) ? config
                                                                                                   : NULL);
    }
    printf("/* Made by `gameflow codegen`. Do not edit. */\n#ifndef GAMEFLOW_%sHEADER\n#define "
           "GAMEFLOW_%sHEADER\n\n",
           prefix, prefix);
    for (size_t i = 0; i < rules->tags.count; i++) {
        const struct known_tag *tag = rules->tags.items[i];
        if (!is_wanted(rules, tag)) continue;
        /* All that would share a name get a suffix, so that a new tag can never silently take over an old
         * constant. */
        if (table_find(&shared, identifier_of(rules, tag, prefix, &name)))
            buffer_printf(&name, "_x%08llx", fingerprint(tag->name));
        printf("#define %s ", buffer_text(&name));
        print_literal(tag->name);
    }
    puts("\n#endif");
    buffer_free(&name);
    table_free(&taken);
    table_free(&shared);
    config_free(config);
    return STATUS_DONE;
}
