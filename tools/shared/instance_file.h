/* An instance's name as a part of a file's name, the same on every system. */
#ifndef SHARED_INSTANCE_FILE_H
#define SHARED_INSTANCE_FILE_H

#include "proto/base/slice.h"

#define INSTANCE_FILE_PLAIN_BYTES 64

struct instance_file {
    char text[INSTANCE_FILE_PLAIN_BYTES + sizeof "+0123456789abcdef"];
};

/* A short name of lower-case ASCII letters, digits, '_' and inner '-' stays as it is, unless Windows keeps it
 * for a device. Any other has '_' for what is unsafe, and then '+' and a hash of the whole name. So two names
 * differ also where case is ignored, and none has a dot, a separator or a leading '-'. Any ending may follow.
 */
struct instance_file instance_file_stem(slice instance);

#endif
