/* The verdict of an instance's latest step: as the protocol has it, and as history. */
#ifndef SERVICE_OUTCOME_H
#define SERVICE_OUTCOME_H

#include "proto/wire/pack.h"
#include "server/service/core/instance.h"

/* Adds the verdict's keys. Returns how many tags it weighed to word a refusal. */
size_t outcome_pack(const struct instance *instance, struct map outcome);

/* Keeps a refusal that outcome_pack has just worded, with who asked for what. Returns whether it is new, and
 * no repeat. */
bool outcome_keep_refusal(struct instance *instance, const struct flow_command *command, bool is_batch);

/* Words and keeps a refusal that answers no request. */
void outcome_note_refusal(struct instance *instance, const struct flow_command *command);

/* Adds about 4 KiB of a batch's steps, one on each line: "UI=Hud", "revert UI" or "back UI to Main". */
void outcome_add_steps(struct buffer *lines, const struct flow_command *batch);

#endif
