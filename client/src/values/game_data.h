/* A set's data in its public form, and back. */
#ifndef CLIENT_GAME_DATA_H
#define CLIENT_GAME_DATA_H

#include "proto/model/data.h"
#include <gameflow.h>

/* It borrows the texts. */
gf_datum datum_for_game(const struct datum *datum);

/* Fills a buffer that has room for DATA_MOST_BYTES. Returns NULL, or what is wrong, worded to follow "it",
 * and then `*index` is the entry at fault. */
const char *data_from_game(struct buffer *data, const gf_datum *entries, size_t count, size_t *index);

#endif
