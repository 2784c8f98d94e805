#include "server/config/lint/spelling.h"

#include "server/config/lint/lookalike.h"

/* A character with those beside it; 0 stands for an end of the text. */
struct place {
    uint32_t before, point, after;
    slice rest; /* from the character on */
};

static bool is_digit(uint32_t point) {
    return point >= '0' && point <= '9';
}

static bool is_small(uint32_t point) {
    return point >= 'a' && point <= 'z';
}

static bool is_capital(uint32_t point) {
    return point >= 'A' && point <= 'Z';
}

static bool is_letter(uint32_t point) {
    return is_small(point) || is_capital(point);
}

static bool is_among(uint32_t point, const uint_least32_t *points) {
    while (*points && *points != point) points++;
    return *points != 0;
}

static size_t count_of(slice text, char c) {
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == c) count++;
    return count;
}

/* Nearly every name. */
static bool is_ordinary(slice text) {
    for (size_t i = 0; i < text.len; i++) {
        uint32_t c = (unsigned char)text.ptr[i];
        if (!is_letter(c) && !is_digit(c) && c != '_' && (c != '.' || i + 1 == text.len)) return false;
    }
    return true;
}

static bool is_unseen(struct place at) {
    uint32_t point = at.point;
    /* Persian, the scripts of India and emoji need joiners and selectors, but never beside ASCII. */
    if (point == 0x200c || point == 0x200d) return at.before < 0x80 || at.after < 0x80;
    if (point >= 0xfe00 && point <= 0xfe0f) return at.before < 0x80 && at.after != 0x20e3;
    return (utf8_is_control(point) && point != '\n') || (point >= 0x2000 && point <= 0x200f) ||
           (point >= 0x2028 && point <= 0x202f) || (point >= 0x205f && point <= 0x206f) ||
           (point >= 0xe0000 && point <= 0xe007f && at.before < 0x80) ||
           is_among(point, U"\u00a0\u00ad\u034f\u061c\u1680\u180e\u2800\u3164\ufeff\uffa0\ufffc\ufffd");
}

static bool is_dash(uint32_t point) {
    return (point >= 0x2010 && point <= 0x2015) || point == 0x2212 || point == 0xff0d;
}

static bool is_loose_accent(struct place at) {
    if (at.point == 0x3099 || at.point == 0x309a) return true;
    if (at.point >= 0x1161 && at.point <= 0x1175) return true; /* the vowel of a Hangul syllable in pieces */
    return is_letter(at.before) && is_among(at.point, U"\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327");
}

/* C# and Room#2 are names. */
static bool starts_comment(struct place at, slice text) {
    if (at.before == ' ' && (slice_begins(at.rest, "//") || slice_begins(at.rest, "/*"))) return true;
    if (slice_begins(at.rest, "// ") || (at.before == ' ' && slice_begins(at.rest, "--"))) return true;
    if (at.point != '#' || is_digit(at.after)) return false;
    size_t offset = text.len - at.rest.len;
    bool follows_one_letter = offset < 2 || !is_letter((unsigned char)text.ptr[offset - 2]);
    return !(follows_one_letter && is_capital(at.before));
}

/* As in {class: Health client_only:true}. */
static bool starts_key(struct place at) {
    size_t length = 0;
    while (length < at.rest.len &&
           (is_small((unsigned char)at.rest.ptr[length]) || at.rest.ptr[length] == '_'))
        length++;
    return length > 1 && slice_begins(slice_from(at.rest, length), ":");
}

/* An apostrophe is no slip: a tag cannot have the straight one. */
static bool is_curly_quote(struct place at) {
    if (is_among(at.point, U"\u201c\u201d\u201e\uff02\uff07")) return true;
    return !at.before && is_among(at.point, U"\u2018\u2019\u201a\u00ab\u00bb\u2039\u00b4\u300c\u300e");
}

/* Each slip is worded to follow the name. */
static const char *slip_of_character(struct place at, slice text) {
    if (is_curly_quote(at))
        return "has curly quotes, which YAML takes as part of the name. Remove them, or type straight ones.";
    if (at.point == ';')
        return "has a semicolon, which is part of the name. Part a list's items with commas.";
    if (at.point == ',') return "has a comma, which is part of the name. Remove it, or put the list in [ ].";
    if (is_among(at.point, U"\uff0c\u3001\uff64\uff1b\u060c\u061b"))
        return "has a full-width or foreign comma, which is part of the name. Type ',' between a list's "
               "items.";
    if (is_among(at.point, U"\uff0e\u3002\uff61\uff3b\uff3d\uff5b\uff5d\uff03\uff0a\u2026") ||
        (!at.before && at.point == 0x3010))
        return "has full-width or typeset punctuation, which is part of the name. Retype it in ASCII.";
    if (at.point == 0x3000 && (at.before < 0x80 || at.after < 0x80))
        return "has a full-width space, which is part of the name. Retype the spaces.";
    if (!at.before && (is_dash(at.point) || is_among(at.point, U"\u2022\u00b7\u25e6\u25cf\u2023\u30fb")))
        return "starts with a bullet or a long dash, which is part of the name. Start a list's item with '- "
               "'.";
    if (!at.before && at.point == '-' && !is_digit(at.after))
        return "starts with a dash, which is part of the name. Put a space after the dash of a list's item.";
    if (is_dash(at.point) && at.before != ' ')
        return "has a typeset dash, so it differs from the name with a hyphen. Type '-'.";
    if (starts_comment(at, text))
        return "seems to have a comment in it, which is part of the name. A comment starts with a space and "
               "'#'.";
    if (at.before == ' ' && starts_key(at))
        return "seems to have the next key in it. Put a comma before that key, and a space after its colon.";
    if (is_loose_accent(at))
        return "has a letter that is encoded in pieces, as in file names on a Mac, so it differs from the "
               "name as "
               "it is typed. Retype it.";
    if (lookalike_passes_for_ascii(at.point) &&
        (is_letter(at.before) || is_letter(at.after) || (at.point > 0xff20 && !at.before && !at.after)))
        return "mixes Latin letters with Cyrillic, Greek or full-width ones that look like them. Retype it.";
    return NULL;
}

static bool is_wrapped(slice text, char open, char close) {
    return text.len > 1 && text.ptr[0] == open && text.ptr[text.len - 1] == close;
}

static const char *slip_of_whole(slice text) {
    if (slice_is(text, "~")) return "is a name here, and not YAML's word for no value. Remove it.";
    if (count_of(text, '[') != count_of(text, ']') || count_of(text, '{') != count_of(text, '}') ||
        count_of(text, '(') != count_of(text, ')') || count_of(text, '"') % 2 || count_of(text, '`') % 2)
        return "has a bracket or quote without its partner, which is part of the name. Add the other, or "
               "remove it.";
    if (is_wrapped(text, '(', ')') || is_wrapped(text, '<', '>'))
        return "has brackets that are part of the name. A list takes [ ].";
    if (text.ptr[text.len - 1] == '.' || text.ptr[text.len - 1] == ':')
        return "ends in punctuation, which is part of the name. Remove it.";
    return NULL;
}

static bool report(const struct node *node, const char *slip, const char *ending,
                   struct diagnostics *diagnostics) {
    diagnose_warning(diagnostics, node->origin, "'%.*s' %s%s", NODE_ARG(node), slip, ending);
    return true;
}

static bool check_characters(const struct node *node, struct diagnostics *diagnostics) {
    struct place at = {.rest = node->text};
    const char *slip = NULL;
    for (size_t length; at.rest.len && (length = utf8_decode(at.rest, &at.point)); at.before = at.point) {
        slice next = slice_from(at.rest, length);
        if (!next.len || !utf8_decode(next, &at.after)) at.after = 0;
        if (is_unseen(at)) {
            diagnose_warning(
                diagnostics, node->origin,
                "'%.*s' has an invisible character or odd space, U+%04X, which is part of the name. "
                "Retype the name.",
                NODE_ARG(node), (unsigned)at.point);
            return true;
        }
        if (!slip && node->plain) slip = slip_of_character(at, node->text);
        at.rest = next;
    }
    if (!slip && node->plain) slip = slip_of_whole(node->text);
    return slip && report(node, slip, SPELLING_IF_MEANT, diagnostics);
}

static bool report_folded(const struct node *node, struct diagnostics *diagnostics) {
    return report(node,
                  "is one name, as YAML joins its lines. Start each item of a list with '- ', all indented "
                  "alike, or put commas between them in [ ].",
                  "", diagnostics);
}

bool spelling_check_name(const struct node *node, struct diagnostics *diagnostics) {
    if (!node || node->kind != NODE_SCALAR || is_ordinary(node->text)) return false;
    if (node->folded && (count_of(node->text, ' ') || count_of(node->text, '\n')))
        return report_folded(node, diagnostics);
    if (is_wrapped(node->text, '[', ']') && node->key)
        return report(node, "is one name with brackets in it. For a list, remove the quotes around it.", "",
                      diagnostics);
    return check_characters(node, diagnostics);
}

bool spelling_check_tag(const struct node *node, struct diagnostics *diagnostics) {
    if (spelling_check_name(node, diagnostics)) return true;
    if (!node || !node->plain) return false;
    for (size_t i = 1; i + 1 < node->text.len; i++)
        if (node->text.ptr[i] == '.' && node->text.ptr[i + 1] == ' ' && node->text.ptr[i - 1] != ' ')
            return report(node, "is one tag, as a dot joins its parts. Type a comma, or remove the space.",
                          SPELLING_IF_MEANT, diagnostics);
    return false;
}

bool spelling_check_entry(const struct node *value, struct diagnostics *diagnostics) {
    const struct node *key = value->key;
    if (value->kind != NODE_SCALAR || !value->plain || value->text.len || !key->plain) return false;
    bool has_colon = count_of(key->text, ':') && !strstr(key->text.ptr, "::");
    if (!has_colon && !count_of(key->text, '=') && !strstr(key->text.ptr, "\uff1a")) return false;
    return report(key, "is all one key, with no value. Write 'key: value', with a space after a plain colon.",
                  SPELLING_IF_MEANT, diagnostics);
}

bool spelling_check_keyword(const struct node *node, struct diagnostics *diagnostics) {
    static const char *const words[] = {"null", "nil", "none", "nothing", "true",      "false",
                                        "yes",  "no",  "all",  "any",     "everything"};
    for (size_t i = 0; node->plain && i < sizeof words / sizeof *words; i++)
        if (slice_equal_fold(node->text, slice_of(words[i])))
            return report(node,
                          "is only a name here, and has no special meaning. For no value leave the key out; "
                          "for a state that nothing may follow, say 'terminal: true'.",
                          SPELLING_IF_MEANT, diagnostics);
    return false;
}

void spelling_check_item(const struct node *node, struct diagnostics *diagnostics) {
    if (node->kind != NODE_SCALAR || !node->plain) return;
    const char *text = node->text.ptr;
    bool has_space = strchr(text, ' ') != NULL;
    bool only_numbers = !text[strspn(text, "0123456789.;- ")];
    if (node->folded && strstr(text, " -"))
        report_folded(node, diagnostics);
    else if ((has_space && only_numbers) || spelling_has_several_tags(node->text))
        spelling_report_joined(node, diagnostics);
    else if (!has_space && !only_numbers)
        spelling_check_name(node, diagnostics);
}

static size_t separator_length(slice text) {
    uint32_t first = (unsigned char)text.ptr[0];
    if (is_letter(first) || is_digit(first)) return 0;
    if (slice_begins(text, "\u3000") || slice_begins(text, "\uff1a")) return 3;
    return strchr(" /|\\+&:", text.ptr[0]) != NULL;
}

slice spelling_next_word(slice *rest) {
    while (rest->len && separator_length(*rest)) *rest = slice_from(*rest, separator_length(*rest));
    slice word = {rest->ptr, 0};
    while (word.len < rest->len && !separator_length(slice_from(*rest, word.len))) word.len++;
    *rest = slice_from(*rest, word.len);
    return word;
}

static bool is_shaped_like_tag(slice word) {
    for (size_t i = 1; i + 1 < word.len; i++) {
        uint32_t before = (unsigned char)word.ptr[i - 1], c = (unsigned char)word.ptr[i],
                 after = (unsigned char)word.ptr[i + 1];
        if (c == '.' && !is_digit(after)) return true;
        if (is_small(before) && is_capital(c) && is_small(after)) return true;
    }
    return false;
}

bool spelling_has_several_tags(slice text) {
    if (!count_of(text, ' ') && !count_of(text, '|')) return false;
    size_t count = 0;
    for (slice word; (word = spelling_next_word(&text)).len;) count += is_shaped_like_tag(word);
    return count > 1;
}

void spelling_report_joined(const struct node *node, struct diagnostics *diagnostics) {
    report(node, "is one name, and a comma may be missing. Write several as [A, B].",
           node->plain ? SPELLING_IF_MEANT : " If it is meant as typed, add it to 'states'.", diagnostics);
}
