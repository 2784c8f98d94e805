#include "client/src/values/game_data.h"

gf_datum datum_for_game(const struct datum *datum) {
    const char *key = datum->key.ptr;
    if (datum->type == DATUM_TEXT) return gf_datum_string(key, datum->text.ptr);
    if (datum->type == DATUM_INT) return gf_datum_int(key, datum->whole);
    if (datum->type == DATUM_FLOAT) return gf_datum_float(key, datum->real);
    return gf_datum_bool(key, datum->whole != 0);
}

static const char *add_entry(struct buffer *data, const gf_datum *given) {
    if (!given->key) return "has a key that is NULL";
    struct datum datum = {.key = slice_of(given->key)};
    switch (given->type) {
    case GF_STRING:
        if (!given->string) return "has a string that is NULL";
        datum.type = DATUM_TEXT;
        datum.text = slice_of(given->string);
        break;
    case GF_INT:
        datum.type = DATUM_INT;
        datum.whole = given->integer;
        break;
    case GF_FLOAT:
        datum.type = DATUM_FLOAT;
        datum.real = given->real;
        break;
    case GF_BOOL:
        datum.type = DATUM_BOOL;
        datum.whole = given->boolean;
        break;
    default: return "has a type that is not GF_STRING, GF_INT, GF_FLOAT or GF_BOOL";
    }
    return data_add(data, &datum);
}

const char *data_from_game(struct buffer *data, const gf_datum *entries, size_t count, size_t *index) {
    buffer_clear(data);
    for (*index = 0; *index < count; ++*index) {
        const char *problem = add_entry(data, &entries[*index]);
        if (problem) return problem;
    }
    return NULL;
}
