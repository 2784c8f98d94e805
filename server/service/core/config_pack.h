/* The parts of a configuration as the protocol has them. */
#ifndef SERVICE_CONFIG_PACK_H
#define SERVICE_CONFIG_PACK_H

#include "proto/wire/pack.h"
#include "server/config/files.h"
#include "server/construction/field_value.h"
#include "server/flow/rules.h"

/* Adds a value that was packed beforehand, or passes on the failure to pack it. */
static inline void map_packed(struct map map, const char *key, const struct buffer *value) {
    buffer_add_slice(map_key(map, key), buffer_slice(value));
    map.out->failed |= value->failed;
}

/* [{severity, file, line, column, message}, ...] */
void diagnostics_pack(const struct diagnostics *diagnostics, struct buffer *out);

/* {name, text}, and a list of those. */
void config_file_pack(const struct config_file *file, struct buffer *out);
void config_files_pack(const struct config_files *files, struct buffer *out);

void field_value_pack(const struct field_value *value, struct buffer *out);

/* In full, with ".*" for a branch, or "*" for the whole channel. */
void rule_key_pack(const struct rule *rule, struct buffer *out);

#endif
