/* The parts of a configuration as the protocol has them. */
#ifndef SERVICE_CONFIG_PACK_H
#define SERVICE_CONFIG_PACK_H

#include "server/config/files.h"
#include "server/construction/field_value.h"

/* [{severity, file, line, column, message}, ...] */
void diagnostics_pack(const struct diagnostics *diagnostics, struct buffer *out);

/* {name, text}, and a list of those. */
void config_file_pack(const struct config_file *file, struct buffer *out);
void config_files_pack(const struct config_files *files, struct buffer *out);

void field_value_pack(const struct field_value *value, struct buffer *out);

#endif
