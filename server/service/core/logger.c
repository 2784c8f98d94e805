#include "server/service/core/logger.h"

#include "proto/base/printable.h"

void logger_write(const struct logger *logger, enum log_level level, const char *format, ...) {
    if (!logger->write) return;
    struct buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    logger->write(level, printable_vformat(&safe, format, arguments), logger->context);
    va_end(arguments);
    buffer_free(&safe);
}
