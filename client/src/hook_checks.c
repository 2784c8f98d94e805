#include "client/src/client.h"
#include "client/src/machine.h"
#include "proto/wire/keys.h"

#define STATES_IN_A_QUESTION 256

void hook_checks_add(gf_machine *machine) {
    machine->checked_states = 0;
    if (machine->options.state_count)
        chain_add(&machine->options.client->hook_checks.machines, &machine->in_checks);
}

bool hook_checks_are_due(const gf_client *client) {
    const struct hook_checks *checks = &client->hook_checks;
    return !checks->request_id && !chain_is_empty(&checks->machines) && !client->output.len;
}

/* FNV-1a, with the revision mixed in, as a new configuration may answer otherwise. */
static uint64_t fingerprint(slice params, int64_t revision) {
    uint64_t hash = 0xcbf29ce484222325U ^ ((uint64_t)revision << 8);
    for (size_t i = 0; i < params.len; i++) hash = (hash ^ (unsigned char)params.ptr[i]) * 0x100000001b3U;
    return hash;
}

static bool was_answered(const struct hook_checks *checks, uint64_t question) {
    for (size_t i = 0; i < checks->answer_count && i < REMEMBERED_CHECKS; i++)
        if (checks->answered[i] == question) return true;
    return false;
}

/* Begins the request for the machine's next states, and returns its fingerprint. */
static uint64_t begin_question(gf_client *client, const gf_machine *machine) {
    struct buffer *out = request_begin(client, "check_states", 2);
    size_t start = out->len;
    pack_int(out, (int)machine->options.channel);
    struct items tags = items_open(out);
    for (size_t i = machine->checked_states;
         i < machine->options.state_count && tags.count < STATES_IN_A_QUESTION; i++)
        pack_text(items_next(&tags), machine->slots[i].state.name);
    return fingerprint(slice_from(buffer_slice(out), start), client->mirror.config_revision);
}

/* A machine stays first until its question is answered, so a lost connection only makes it ask again. */
void hook_checks_ask(gf_client *client) {
    struct hook_checks *checks = &client->hook_checks;
    while (hook_checks_are_due(client)) {
        gf_machine *machine = CHAIN_ITEM(checks->machines.next, gf_machine, in_checks);
        checks->asked = begin_question(client, machine);
        if (!was_answered(checks, checks->asked)) {
            if (request_queue(client) == GF_OK) checks->request_id = client->last_id;
            return;
        }
        machine->checked_states += STATES_IN_A_QUESTION;
        if (machine->checked_states >= machine->options.state_count) chain_remove(&machine->in_checks);
    }
}

void hook_checks_take_reply(gf_client *client, const msgpack_object *result) {
    struct hook_checks *checks = &client->hook_checks;
    checks->request_id = 0;
    checks->answered[checks->answer_count++ % REMEMBERED_CHECKS] = checks->asked;
    const msgpack_object *warnings = object_get(result, KEY_WARNINGS);
    for (size_t i = 0; i < object_count(warnings); i++) {
        struct fault warning;
        fault_format(&warning, "A machine has hooks that can never run. %.*s",
                     SLICE_ARG(object_text(object_at(warnings, i))));
        client_warn(client, slice_of(warning.message));
    }
}
