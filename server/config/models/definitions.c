#include "server/config/models/definitions.h"

static const char *const singular[PART_KEYS] = {
    [PART_ASSETS] = "asset",     [PART_TYPES] = "type",   [PART_CLASSES] = "class",
    [PART_PROFILES] = "profile", [PART_LEVELS] = "level",
};

void definitions_add(struct construction_reader *reader, int part, const struct node *mapping) {
    struct shelf *shelf = &reader->definitions[part];
    NODE_EACH (body, node_entries(mapping, reader->diagnostics)) {
        const struct node *key = body->key;
        const struct definition *first = definitions_find(reader, part, key->text);
        if (!key->text.len || key->text.len > LIMIT_NAME) {
            diagnose_error(reader->diagnostics, key->origin,
                           "a name must have from 1 byte to the limit of 255.");
        } else if (first) {
            diagnose_error(reader->diagnostics, key->origin,
                           "the %s '%s' is defined twice; the first is at %s:%u. Rename or remove one.",
                           singular[part], key->text.ptr, first->body->origin.file,
                           (unsigned)first->body->key->origin.line);
        } else if (part == PART_TYPES && word_index(type_words, key->text) >= 0) {
            diagnose_error(reader->diagnostics, key->origin,
                           "the type '%s' is defined twice, as it is built in. Give yours another name.",
                           key->text.ptr);
        } else {
            struct definition *definition = arena_alloc(&reader->scratch, sizeof *definition);
            if (!definition) return;
            *definition = (struct definition){.name = key->text, .body = body};
            if (!list_add(&shelf->items, &reader->scratch, definition) ||
                !table_put(&shelf->index, key->text, definition))
                reader->scratch.failed = true;
        }
    }
}

void definitions_report_unknown(struct construction_reader *reader, int part, const struct node *name,
                                const struct definition *user) {
    const struct list *known = &reader->definitions[part].items;
    struct suggestion nearest = suggest_for(name->text);
    if (diagnostics_may_suggest(reader->diagnostics, known->count))
        for (size_t i = 0; i < known->count; i++)
            if (known->items[i] != user)
                suggest_consider(&nearest, ((const struct definition *)known->items[i])->name);
    if (part == PART_TYPES) suggest_consider_words(&nearest, type_words);
    const char *hint = nearest.best.len ? suggest_hint(&nearest) : node_odd_character(name);
    if (hint)
        diagnose_error(reader->diagnostics, name->origin, "unknown %s '%.*s'.%s", singular[part],
                       NODE_ARG(name), hint);
    else
        diagnose_error(reader->diagnostics, name->origin, "unknown %s '%.*s'. Define it under '%s'.",
                       singular[part], NODE_ARG(name), part_keys[part]);
}

void definitions_cut_cycles(struct construction_reader *reader, int part) {
    const struct list *all = &reader->definitions[part].items;
    for (size_t i = 0; i < all->count; i++) {
        struct definition *at = all->items[i];
        for (; at && !at->walk; at = at->parent) at->walk = i + 1;
        if (!at || at->walk != i + 1) continue;
        diagnose_error(reader->diagnostics, at->body->key->origin,
                       "the %s '%s' descends from itself through '%s'. Break the cycle.", singular[part],
                       at->name.ptr, at->parent->name.ptr);
        at->parent = NULL;
    }
}

struct list definitions_parents_first(struct construction_reader *reader, int part) {
    const struct list *all = &reader->definitions[part].items;
    struct list ordered = {0}, chain = {0};
    /* Without recursion, as a chain may be as long as the files allow. `walk` is cleared on the way. */
    for (size_t i = 0; i < all->count; i++) {
        for (struct definition *at = all->items[i]; at && at->walk; at = at->parent) {
            at->walk = 0;
            list_add(&chain, &reader->scratch, at);
        }
        while (chain.count) list_add(&ordered, &reader->scratch, chain.items[--chain.count]);
    }
    return ordered;
}

const struct node *definitions_entry(const struct node *mapping, const char *key) {
    NODE_EACH (value, node_first_if(mapping, NODE_MAP))
        if (slice_equal_fold(value->key->text, slice_of(key))) return value;
    return NULL;
}
