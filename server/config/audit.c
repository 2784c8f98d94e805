#include "server/config/audit.h"

#include "server/flow/conditions.h"

/* Without these, and without a stack or a `via` in the recording, a change concerns nothing but its channel's
 * state. */
#define FIELDS_OF_MOVES (FIELD_DEFAULT | FIELD_CONDITIONS | FIELD_SETS | FIELD_STACK | FIELD_TIMEOUT)

struct move {
    const struct event *events;
    size_t count;
};

static bool is_asked_for(const struct event *event) {
    bool is_change = event->kind == KIND_SET || event->kind == KIND_REVERT || event->kind == KIND_FORCE;
    return is_change && event->via != VIA_FOLLOW;
}

static bool is_judged(const struct event *event) {
    return is_asked_for(event) && (event->kind != KIND_FORCE || event->via == VIA_RESTORE);
}

static struct change change_of(const struct event *event) {
    struct change change = {.op = event->kind == KIND_REVERT ? OP_REVERT : OP_SET,
                            .channel = event->channel,
                            .tag = event->to,
                            .force = event->kind == KIND_FORCE,
                            .push = event->details.asked_to_push,
                            .reenter = event->via == VIA_REENTER};
    if (event->via == VIA_BACK) change.op = OP_BACK;
    if (change.op == OP_SET) change.data = event->details.data;
    return change;
}

static void report_refusal(struct audit *audit, const struct event *event, const struct verdict *verdict) {
    struct explanation explanation;
    explain_refusal(audit->rules, verdict, &audit->message, &explanation);
    struct finding finding = {.kind = FINDING_REFUSED,
                              .event = event,
                              .message = explanation.message,
                              .verdict = verdict,
                              .explanation = &explanation};
    audit->report(&finding, audit->context);
}

static slice shown(const struct audit *audit, int channel, slice state) {
    return state.len ? rules_short(audit->rules, channel, state) : slice_of("no state");
}

/* The message so far says when. */
static void report_difference(struct audit *audit, struct finding finding) {
    buffer_printf(&audit->message, "%s would be in %.*s, where the recording has %.*s.",
                  channel_words[finding.channel], SLICE_ARG(shown(audit, finding.channel, finding.would_be)),
                  SLICE_ARG(shown(audit, finding.channel, finding.recorded)));
    finding.message = buffer_slice(&audit->message);
    audit->report(&finding, audit->context);
}

/* By its own channel's rules, from the state that it left. Returns whether they allow it. */
static bool judge_afresh(struct audit *audit, const struct event *event, bool reports) {
    struct change change = change_of(event);
    struct channel_state *channel = &audit->step.after.channels[event->channel];
    channel->state = rules_redirect(audit->rules, event->from);
    channel->previous = event->to;
    struct verdict verdict;
    judge_change(audit->rules, &audit->step.after, &change, &verdict);
    if (verdict.code && reports) report_refusal(audit, event, &verdict);
    if (verdict.code) return false;
    if (change.op == OP_SET && !verdict.reenters)
        coverage_note(&audit->coverage, verdict.from, name_slice(&verdict.to));
    return true;
}

/* The verdict on a plain set rests on its two states alone, so one that has passed need not be judged again.
 */
static void judge_alone(struct audit *audit, const struct event *event, bool reports) {
    if (!is_judged(event) || (event->via != VIA_NONE && event->via != VIA_REENTER)) return;
    if (event->kind != KIND_SET || event->via != VIA_NONE) {
        judge_afresh(audit, event, reports);
        return;
    }
    void **passed = transition_cache_follow(&audit->passed, event->channel, event->from, event->to);
    if (!passed)
        audit->failed = true;
    else if (!*passed && judge_afresh(audit, event, reports))
        *passed = audit;
}

static void apply(struct audit *audit, const struct event *event) {
    if (!state_texts_apply(&audit->texts, &audit->state, event)) audit->failed = true;
    audit->state.replayed = false;
    audit->overdue &= ~(1U << event->channel);
}

/* Under today's names and holds. */
static void apply_as_recorded(struct audit *audit, const struct event *recorded) {
    const struct rules *rules = audit->rules;
    struct event event = *recorded;
    event.from = rules_redirect(rules, event.from);
    event.to = rules_redirect(rules, event.to);
    event.details.has_held = rules->has_holds;
    if (rules->has_holds) {
        struct states states = states_of(&audit->state);
        states.of[event.channel] = event.to;
        event.details.held = conditions_held(rules, &states);
    }
    apply(audit, &event);
}

static bool take_step(struct audit *audit, const struct state *state, struct flow_command *command,
                      const struct event *first) {
    command->jump_us = first->details.jump_us;
    enum step_status status = flow_step(audit->rules, state, command, first->time_us, &audit->step);
    if (status == STEP_NO_MEMORY) audit->failed = true;
    return status == STEP_DONE;
}

/* Fills in the audit's changes. A back that went down one entry is taken for a plain one. */
static void gather_changes(struct audit *audit, struct move move, struct state *start) {
    size_t depths[CHANNEL_COUNT];
    memcpy(depths, audit->recorded_depths, sizeof depths);
    unsigned moved = 0;
    for (size_t i = 0; i < move.count; i++) {
        const struct event *event = &move.events[i];
        size_t depth = depths[event->channel];
        if (event->details.has_stack) depths[event->channel] = stack_depth(event->details.stack);
        bool is_first = !(moved >> event->channel & 1);
        moved |= 1U << event->channel;
        if (!is_asked_for(event)) continue;
        struct change change = change_of(event);
        if (change.op == OP_BACK && depth <= depths[event->channel] + 1) change.tag = NO_SLICE;
        /* A configuration may have changed it with no event. */
        if (change.op == OP_REVERT && is_first) start->channels[event->channel].previous = event->to;
        buffer_add(&audit->changes, &change, sizeof change);
        buffer_add(&audit->askers, &i, sizeof i);
    }
    if (audit->changes.failed || audit->askers.failed) audit->failed = true;
}

/* False if the move cannot be made again. */
static bool make_again(struct audit *audit, struct move move) {
    const struct event *first = move.events;
    struct state start = audit->state, saved;
    struct flow_command command = {.kind = COMMAND_TIMEOUT, .channel = first->channel};
    buffer_clear(&audit->changes);
    buffer_clear(&audit->askers);
    if (first->via == VIA_RESTORE) {
        /* Whether it was forced is not recorded. */
        command = (struct flow_command){.kind = COMMAND_RESTORE, .saved = &saved, .force = true};
        saved = start;
        for (size_t i = 0; i < move.count; i++) {
            state_apply(&saved, &move.events[i]);
            command.channels |= 1U << move.events[i].channel;
        }
    } else if (first->via != VIA_TIMEOUT) {
        gather_changes(audit, move, &start);
        size_t count = BUFFER_COUNT(&audit->changes, struct change);
        if (audit->failed || !count || count > LIMIT_BATCH) return false;
        command = (struct flow_command){
            .changes = BUFFER_ITEMS(&audit->changes, struct change), .count = count, .parallel = true};
    }
    return take_step(audit, &start, &command, first);
}

static void add_cause(struct audit *audit, const struct event *event) {
    static const char *const words[VIA_COUNT] = {
        [VIA_NONE] = "goes to",      [VIA_BACK] = "goes back to", [VIA_RESTORE] = "is restored to",
        [VIA_REENTER] = "re-enters", [VIA_FOLLOW] = "follows to", [VIA_TIMEOUT] = "times out to"};
    buffer_clear(&audit->message);
    buffer_printf(&audit->message, "After the move in which %s %s %.*s, ", channel_words[event->channel],
                  words[event->via], SLICE_ARG(shown(audit, event->channel, event->to)));
}

/* Reports each channel that the step leaves elsewhere than the recording does. */
static bool ends_the_same(struct audit *audit, struct move move) {
    struct states recorded = states_of(&audit->state);
    for (size_t i = 0; i < move.count; i++)
        recorded.of[move.events[i].channel] = rules_redirect(audit->rules, move.events[i].to);
    bool is_same = true;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        slice would_be = audit->step.after.channels[channel].state;
        if (slice_equal_fold(would_be, recorded.of[channel])) continue;
        is_same = false;
        add_cause(audit, move.events);
        report_difference(audit, (struct finding){.kind = FINDING_MOVE,
                                                  .event = move.events,
                                                  .channel = channel,
                                                  .recorded = recorded.of[channel],
                                                  .would_be = would_be});
    }
    return is_same;
}

static size_t refused_event(const struct audit *audit, struct move move) {
    if (audit->askers.len) return BUFFER_ITEMS(&audit->askers, size_t)[audit->step.failed_at];
    for (size_t i = 0; i < move.count; i++)
        if (move.events[i].channel == audit->step.verdict.channel) return i;
    return 0;
}

static bool needs_step(const struct audit *audit, struct move move) {
    if (!is_asked_for(move.events)) return false;
    if (audit->rules->fields & FIELDS_OF_MOVES || audit->rules->has_holds) return true;
    for (size_t i = 0; i < move.count; i++)
        if (move.events[i].via || move.events[i].details.has_stack) return true;
    return false;
}

static void judge_move(struct audit *audit, struct move move) {
    size_t unjudged = 0; /* the first event that the step has said nothing of */
    bool is_applied = false;
    if (needs_step(audit, move) && make_again(audit, move)) {
        unjudged = move.count;
        if (audit->step.verdict.code) {
            size_t refused = refused_event(audit, move);
            const struct verdict *verdict = &audit->step.verdict;
            if (is_judged(&move.events[refused])) report_refusal(audit, &move.events[refused], verdict);
            if (!verdict->condition) unjudged = refused + 1;
        } else if (ends_the_same(audit, move)) {
            is_applied = true;
        }
    }
    /* A step's events say which state they leave in texts that applying them moves. */
    for (size_t i = 0; is_applied && i < step_event_count(&audit->step); i++) {
        struct event event = step_events(&audit->step)[i];
        event.from = audit->state.channels[event.channel].state;
        apply(audit, &event);
    }
    for (size_t i = 0; i < move.count; i++) {
        const struct event *event = &move.events[i];
        if (is_judged(event)) audit->checked++;
        judge_alone(audit, event, i >= unjudged);
        if (!is_applied) apply_as_recorded(audit, event);
        if (event->details.has_stack)
            audit->recorded_depths[event->channel] = stack_depth(event->details.stack);
    }
    audit->state.run = move.events->run;
}

static void check_start(struct audit *audit, const struct event *first) {
    audit->is_at_start = false;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct known_tag *initial = audit->rules->channels[channel].initial;
        slice would_be = initial ? initial->name : NO_SLICE, recorded = audit->state.channels[channel].state;
        if (slice_equal_fold(would_be, recorded)) continue;
        buffer_clear(&audit->message);
        buffer_add_text(&audit->message, "An 'initial' has changed: at the start of the run, ");
        report_difference(audit, (struct finding){.kind = FINDING_INITIAL,
                                                  .event = first,
                                                  .channel = channel,
                                                  .recorded = recorded,
                                                  .would_be = would_be});
    }
}

/* A timeout that is due fires before any change that is asked for later. A replay's times are its own. */
static void check_timeouts(struct audit *audit, const struct event *next) {
    if (!(audit->rules->fields & FIELD_TIMEOUT) || next->replayed || next->via == VIA_TIMEOUT ||
        !is_asked_for(next))
        return;
    int64_t now_us = next->time_us - next->details.jump_us;
    if (now_us <= audit->state.time_us) return;
    if (timeouts_deadline(audit->rules, &audit->state, ~audit->overdue) >= now_us) return;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (audit->overdue >> channel & 1 || timeout_deadline(audit->rules, &audit->state, channel) >= now_us)
            continue;
        struct flow_command command = {.kind = COMMAND_TIMEOUT, .channel = channel};
        if (!take_step(audit, &audit->state, &command, next) || audit->step.verdict.code) continue;
        audit->overdue |= 1U << channel;
        buffer_clear(&audit->message);
        buffer_printf(&audit->message, "The timeout at %s would have fired before this change: ",
                      explain_place(&audit->step.verdict.timeout->origin).text);
        report_difference(audit, (struct finding){.kind = FINDING_TIMEOUT,
                                                  .event = next,
                                                  .channel = channel,
                                                  .recorded = audit->state.channels[channel].state,
                                                  .would_be = audit->step.verdict.known->name});
    }
}

static void take_move(struct audit *audit, struct move move) {
    const struct event *first = move.events;
    if (first->run != audit->state.run) audit->is_at_start = true;
    if (audit->is_at_start && is_asked_for(first)) check_start(audit, first);
    check_timeouts(audit, first);
    judge_move(audit, move);
}

static void end_move(struct audit *audit) {
    if (audit->move.failed || audit->move_texts.kept.failed) audit->failed = true;
    if (audit->move.len && !audit->failed)
        take_move(audit, (struct move){BUFFER_ITEMS(&audit->move, struct event),
                                       BUFFER_COUNT(&audit->move, struct event)});
    buffer_clear(&audit->move);
    blobs_clear(&audit->move_texts);
}

void audit_begin(struct audit *audit, const struct state *opening) {
    struct state state = *opening;
    audit->coverage.rules = audit->rules;
    audit->is_at_start = state.seq == 0;
    audit->overdue = 0;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        state.channels[channel].state = rules_redirect(audit->rules, state.channels[channel].state);
        audit->recorded_depths[channel] = stack_depth(state.channels[channel].stack);
    }
    struct states states = states_of(&state);
    state_hold(&state, conditions_held(audit->rules, &states), state.time_us);
    state.replayed = false;
    if (!state_texts_assign(&audit->texts, &audit->state, &state)) audit->failed = true;
}

void audit_event(struct audit *audit, const struct event *event) {
    if (!event_moves_channel(event)) return;
    size_t count = BUFFER_COUNT(&audit->move, struct event);
    if (count &&
        (BUFFER_ITEMS(&audit->move, struct event)->batch != event->batch || count == LIMIT_MOVE_EVENTS))
        end_move(audit);
    if (!event->batch) {
        take_move(audit, (struct move){event, 1});
        return;
    }
    struct event copy = *event;
    slice *texts[] = {&copy.instance,
                      &copy.from,
                      &copy.to,
                      &copy.source,
                      &copy.other_kind,
                      &copy.details.data,
                      &copy.details.previous,
                      &copy.details.previous_data,
                      &copy.details.stack};
    for (size_t i = 0; i < COUNT_OF(texts); i++) *texts[i] = blobs_copy(&audit->move_texts, *texts[i]);
    copy.raw = NULL;
    copy.amends = NULL;
    buffer_add(&audit->move, &copy, sizeof copy);
}

void audit_end(struct audit *audit) {
    end_move(audit);
    if (audit->coverage.arena.failed || audit->message.failed) audit->failed = true;
}

void audit_free(struct audit *audit) {
    coverage_free(&audit->coverage);
    transition_cache_free(&audit->passed);
    state_texts_free(&audit->texts);
    buffer_free(&audit->move);
    blobs_free(&audit->move_texts);
    buffer_free(&audit->changes);
    buffer_free(&audit->askers);
    step_free(&audit->step);
    buffer_free(&audit->message);
}
