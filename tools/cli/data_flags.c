#include "tools/cli/data_flags.h"

#include "proto/base/number.h"
#include "proto/model/data.h"
#include "proto/os/text.h"

#define DIGITS "0123456789"

/* By JSON's grammar, so that 007, 0x10, +1 and nan stay the texts that they were typed as. */
static enum datum_type type_of(const char *value) {
    if (strcmp(value, "true") == 0 || strcmp(value, "false") == 0) return DATUM_BOOL;
    if (*value == '-') value++;
    size_t digits = strspn(value, DIGITS);
    if (!digits || (digits > 1 && *value == '0')) return DATUM_TEXT;
    value += digits;
    if (!*value) return DATUM_INT;
    if (*value == '.') {
        digits = strspn(++value, DIGITS);
        value += digits;
    }
    if (digits && ascii_lower(*value) == 'e') {
        value++;
        if (*value == '+' || *value == '-') value++;
        digits = strspn(value, DIGITS);
        value += digits;
    }
    return digits && !*value ? DATUM_FLOAT : DATUM_TEXT;
}

static struct datum read_datum(const struct given_flag *given) {
    const char *equals = strchr(given->value, '=');
    if (!equals || equals == given->value)
        fail(STATUS_USAGE, "%s takes KEY=VALUE, such as track=3; not '%s'.", flag_name(given->flag),
             given->value);
    const char *value = equals + 1;
    struct datum datum = {.key = {given->value, (size_t)(equals - given->value)}, .type = DATUM_TEXT};
    if (given->flag == FLAG_data) datum.type = type_of(value);
    bool fits = true;
    switch (datum.type) {
    case DATUM_TEXT: datum.text = slice_of(value); break;
    case DATUM_BOOL: datum.whole = strcmp(value, "true") == 0; break;
    case DATUM_INT: fits = slice_to_int(slice_of(value), &datum.whole); break;
    case DATUM_FLOAT: fits = text_to_double(value, &datum.real) && number_is_finite(datum.real); break;
    }
    if (!fits)
        fail(STATUS_USAGE,
             "The number for '%.*s' does not fit in 64 bits. To keep it as text, use --data-text.",
             SLICE_ARG(datum.key));
    return datum;
}

static void build_datum(gf_builder *map, const struct datum *datum) {
    gf_build_text(map, datum->key.ptr, datum->key.len);
    switch (datum->type) {
    case DATUM_TEXT: gf_build_text(map, datum->text.ptr, datum->text.len); break;
    case DATUM_BOOL: gf_build_bool(map, datum->whole != 0); break;
    case DATUM_INT: gf_build_int(map, datum->whole); break;
    case DATUM_FLOAT: gf_build_float(map, datum->real); break;
    }
}

void forward_data(const struct cli *cli, gf_builder *options) {
    if (!FLAG(cli, data) && !FLAG(cli, data_text)) return;
    static struct buffer checked;
    buffer_clear(&checked);
    entry_map(options, "data");
    for (size_t i = 0; i < cli->given_count; i++) {
        const struct given_flag *given = &cli->given[i];
        if (given->flag != FLAG_data && given->flag != FLAG_data_text) continue;
        struct datum datum = read_datum(given);
        const char *problem = data_add(&checked, &datum);
        if (problem) fail(STATUS_USAGE, "The data cannot take '%.*s': it %s.", SLICE_ARG(datum.key), problem);
        build_datum(options, &datum);
    }
    gf_build_end(options);
}
