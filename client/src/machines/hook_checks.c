#include "client/src/machines/hook_checks.h"

#include "client/src/machines/machine.h"
#include "proto/wire/keys.h"

#define STATES_IN_A_QUESTION 256

void hook_checks_init(struct hook_checks *checks, struct requests *requests, struct warnings *warnings) {
    checks->requests = requests;
    checks->warnings = warnings;
    chain_init(&checks->machines);
}

void hook_checks_add(struct hook_checks *checks, gf_machine *machine) {
    machine->checked_states = 0;
    if (machine->options.state_count) chain_add(&checks->machines, &machine->in_checks);
}

bool hook_checks_are_due(const struct hook_checks *checks) {
    return !chain_is_empty(&checks->machines) && !request_is_waiting(&checks->question) &&
           !checks->requests->connection->output.len;
}

/* With the revision mixed in, as a new configuration may answer otherwise. */
static uint64_t fingerprint(slice params, int64_t revision) {
    return slice_fingerprint(FINGERPRINT_START ^ ((uint64_t)revision << 8), params);
}

static bool was_answered(const struct hook_checks *checks, uint64_t question) {
    for (size_t i = 0; i < checks->answer_count && i < REMEMBERED_CHECKS; i++)
        if (checks->answered[i] == question) return true;
    return false;
}

/* Begins the request for the machine's next states, and returns its fingerprint. */
static uint64_t begin_question(struct requests *requests, const gf_machine *machine,
                               int64_t config_revision) {
    struct buffer *out = requests_begin(requests, METHOD_CHECK_STATES, 2);
    size_t start = out->len;
    pack_int(out, (int)machine->options.channel);
    struct items tags = items_open(out);
    for (size_t i = machine->checked_states;
         i < machine->options.state_count && tags.count < STATES_IN_A_QUESTION; i++)
        pack_text(items_next(&tags), machine->slots[i].state.name);
    return fingerprint(slice_from(buffer_slice(out), start), config_revision);
}

/* An error, as from a daemon that lacks the method, counts as an answer with no warnings. */
static void on_answer(void *context, const struct reply *reply) {
    struct hook_checks *checks = context;
    if (!reply->is_answer) return;
    checks->answered[checks->answer_count++ % REMEMBERED_CHECKS] = checks->asked;
    const msgpack_object *warnings = object_get(reply->result, KEY_WARNINGS);
    for (size_t i = 0; i < object_count(warnings); i++) {
        struct fault warning;
        fault_format(&warning, "A machine has hooks that can never run. %.*s",
                     SLICE_ARG(object_text(object_at(warnings, i))));
        warnings_tell(checks->warnings, slice_of(warning.message));
    }
}

/* A machine stays first until its question is answered, so a lost connection only makes it ask again. */
void hook_checks_ask(struct hook_checks *checks, int64_t config_revision) {
    while (hook_checks_are_due(checks)) {
        gf_machine *machine = CHAIN_ITEM(checks->machines.next, gf_machine, in_checks);
        checks->asked = begin_question(checks->requests, machine, config_revision);
        if (!was_answered(checks, checks->asked)) {
            requests_queue(checks->requests, &checks->question, on_answer, checks);
            return;
        }
        machine->checked_states += STATES_IN_A_QUESTION;
        if (machine->checked_states >= machine->options.state_count) chain_remove(&machine->in_checks);
    }
}
