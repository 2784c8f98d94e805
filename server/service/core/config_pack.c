#include "server/service/core/config_pack.h"

#include "proto/wire/keys.h"
#include "proto/wire/pack.h"

void diagnostics_pack(const struct diagnostics *diagnostics, struct buffer *out) {
    pack_array(out, diagnostics->items.count);
    for (size_t i = 0; i < diagnostics->items.count; i++) {
        const struct diagnostic *item = diagnostics->items.items[i];
        struct map map = map_open(out);
        map_text(map, KEY_SEVERITY, diagnostic_severity(item));
        map_text(map, KEY_FILE, item->origin.file);
        map_int(map, KEY_LINE, item->origin.line);
        map_int(map, KEY_COLUMN, item->origin.column);
        map_text(map, KEY_MESSAGE, item->message);
        if (item->channel) map_text(map, KEY_CHANNEL, item->channel);
        pack_array(map_key(map, KEY_STATES), item->state_count);
        for (size_t j = 0; j < item->state_count; j++) pack_slice(out, slice_of(item->states[j]));
    }
}

void config_file_pack(const struct config_file *file, struct buffer *out) {
    struct map map = map_open(out);
    map_slice(map, KEY_NAME, file->name);
    pack_binary(map_key(map, KEY_TEXT), file->text);
}

void config_files_pack(const struct config_files *files, struct buffer *out) {
    pack_array(out, files->items.count);
    for (size_t i = 0; i < files->items.count; i++) config_file_pack(files->items.items[i], out);
}

void field_value_pack(const struct field_value *value, struct buffer *out) {
    switch (value->form) {
    case FORM_NULL: pack_nil(out); break;
    case FORM_BOOL: pack_bool(out, value->flag); break;
    case FORM_INT: pack_int(out, value->whole); break;
    case FORM_FLOAT: pack_double(out, value->number); break;
    case FORM_TEXT: pack_slice(out, value->text); break;
    case FORM_LIST:
        pack_array(out, value->count);
        for (size_t i = 0; i < value->count; i++) field_value_pack(value->items[i], out);
        break;
    case FORM_MAP:
        pack_map(out, value->count);
        for (size_t i = 0; i < value->count; i++) {
            pack_slice(out, value->items[i]->key);
            field_value_pack(value->items[i], out);
        }
        break;
    }
}

void rule_key_pack(const struct rule *rule, struct buffer *out) {
    char key[RULE_KEY_SIZE];
    pack_slice(out, rule->tag->channel < 0 ? slice_of("*") : rule_key(rule, key));
}
