/* Refusals and markers, as the protocol has them. */
#ifndef SERVICE_NOTE_CODEC_H
#define SERVICE_NOTE_CODEC_H

#include "proto/wire/unpack.h"
#include "server/store/markers.h"
#include "server/store/refusals.h"

void note_pack_marker(struct buffer *out, const struct marker *marker);
void note_pack_refusal(struct buffer *out, const struct refusal *refusal);
void note_pack_loss(struct buffer *out, const struct refusal_totals *totals);

/* The refusal borrows from the object and from `lines`, whose content is replaced. False if memory ran out.
 */
bool note_unpack_refusal(const msgpack_object *object, struct buffer *lines, struct refusal *refusal);

/* Adds an item to a text that has one on each line. */
void note_add_line(struct buffer *lines, slice item);
/* Packs such a text as a list. */
void note_pack_lines(struct buffer *out, slice lines);

#endif
