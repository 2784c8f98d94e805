/* What C's own macros say of a number, without the warnings that MinGW's give. */
#ifndef PROTO_BASE_NUMBER_H
#define PROTO_BASE_NUMBER_H

#include <float.h>
#include <stdbool.h>

static inline bool number_is_finite(double number) {
    return number >= -DBL_MAX && number <= DBL_MAX;
}

#endif
