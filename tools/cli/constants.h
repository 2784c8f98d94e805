/* The names that `codegen` gives to tags, in each language. */
#ifndef CLI_CONSTANTS_H
#define CLI_CONSTANTS_H

#include "server/flow/rules.h"

enum language { LANGUAGE_C, LANGUAGE_CSHARP, LANGUAGE_GDSCRIPT };

/* What --language takes, in that order. It ends with NULL. */
extern const char *const language_words[];

struct naming {
    enum language language;
    const char *prefix;     /* for C */
    const char *class_name; /* for the others, which put a channel's constants in a class of its own */
};

struct constant {
    const struct known_tag *tag;
    slice name; /* ASCII, and unique in its class */
};

/* A constant for each declared tag and branch. They are in the rules' arena. Exits if memory runs out. */
struct constant *constants_list(struct rules *rules, const struct naming *naming, size_t *count);

/* Whether the language, or a channel's class, has taken that name. */
bool constants_is_reserved(enum language language, slice name);

#endif
