#include "server/config/lint/copy_names.h"

#include "proto/base/limits.h"
#include "proto/base/wildcard.h"

static const char *const conflict_patterns[] = {
    "*(*conflicted copy*)*",           /* Dropbox, Nextcloud */
    "*(*[Cc]onflict*20[0-9][0-9]*)*",  /* their Dutch and Spanish forms, Google Drive, Seafile */
    "*([CSUW]*[ce] Conflict*)*",       /* Dropbox: Case, Selective Sync, Unicode and Whitespace Conflict */
    "*_conflict-20[0-9][0-9]*",        /* ownCloud */
    "*.sync-conflict-[0-9]*",          /* Syncthing */
    "*[._]BASE[._][1-9][0-9][0-9]*",   /* git mergetool */
    "*[._]LOCAL[._][1-9][0-9][0-9]*",  /* git mergetool */
    "*[._]REMOTE[._][1-9][0-9][0-9]*", /* git mergetool */
    "*[._]BACKUP[._][1-9][0-9][0-9]*", /* git mergetool */
};

/* ASCII letters match in either case; other letters only as they stand here. */
static const char *const copy_words[] = {
    "copy",   "kopie",    "copie",    "copia",    "cópia",     "còpia",      "kopia",    "kópia",    "kopi",
    "kopio",  "kopija",   "koopia",   "kopya",    "kopyası",   "másolat",    "másolata", "salinan",  "копия",
    "Копия",  "копія",    "копие",    "копија",   "αντίγραφο", "Αντιγραφή",  "コピー",   "のコピー", "副本",
    "的副本", "複製",     "复件",     "拷貝",     "拷贝",      "복사본",     "사본",     "สำเนา",    "עותק",
    "نسخة",   "conflict", "conflit",  "conflito", "conflitto", "conflicto",  "konflikt", "backup",   "bak",
    "old",    "orig",     "original", "theirs",   "yours",     "safeBackup", NULL};

/* They stand beside those: "Copy of", "(3rd copy)", "Kopie von". */
static const char *const filler_words[] = {"of", "von", "van", "de", "di", "av", "af",
                                           "st", "nd",  "rd",  "th", "—",  "–",  NULL};

/* After a file's own extension these are Subversion's and Perforce's: "flow.yaml.mine.yaml". */
static const char *const revision_patterns[] = {".yaml.*", ".yml.*",   ".ini.*",   ".r[0-9]*[0-9]",
                                                "#[0-9]*", "@[0-9=]*", "([0-9]*)", " ([0-9]*)"};

static bool matches_any(const char *const *patterns, size_t count, const char *text) {
    for (size_t i = 0; i < count; i++)
        if (wildcard_matches(patterns[i], text)) return true;
    return false;
}

bool copy_name_is_conflict(const char *path) {
    return matches_any(conflict_patterns, COUNT_OF(conflict_patterns), path);
}

static bool is_letter(char c) {
    return (unsigned char)c >= 0x80 || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z');
}

/* Empty at the end. */
static slice next_word(slice *text) {
    while (text->len && !is_letter(text->ptr[0])) *text = slice_from(*text, 1);
    slice word = {text->ptr, 0};
    while (word.len < text->len && is_letter(text->ptr[word.len])) word.len++;
    *text = slice_from(*text, word.len);
    return word;
}

/* OneDrive adds the computer's name, and these are the names that computers come with. */
static bool is_computer_name(const char *text) {
    static const char *const patterns[] = {"-DESKTOP-???????*", "-LAPTOP-???????*", "-*MacBook*", "-*iMac*"};
    return matches_any(patterns, COUNT_OF(patterns), text);
}

bool copy_name_is_mark(slice added) {
    char text[LIMIT_NAME + 1];
    if (!added.len || added.len > LIMIT_NAME) return false;
    memcpy(text, added.ptr, added.len);
    text[added.len] = '\0';
    if (matches_any(revision_patterns, COUNT_OF(revision_patterns), text) || is_computer_name(text) ||
        copy_name_is_conflict(text))
        return true;
    bool says_copy = false, says_more = false;
    for (slice word = next_word(&added); word.len; word = next_word(&added)) {
        if (slice_index_fold(copy_words, word) >= 0)
            says_copy = true;
        else if (slice_index_fold(filler_words, word) < 0)
            says_more = true;
    }
    /* Tools put whole phrases in parentheses. Elsewhere more words make a name, as in "-old-town". */
    bool in_parentheses = wildcard_matches(" (*)", text);
    return says_copy && (in_parentheses || !says_more);
}
