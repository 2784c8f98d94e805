/* The client's methods that read the mirror. Tags come back short. */
#ifndef GODOT_CLIENT_READS_H
#define GODOT_CLIENT_READS_H

#include "client/bindings/godot/native/class.h"

extern const struct method client_reads[];

#endif
