#include "server/config/proof/findings.h"

#include "server/config/proof/search.h"
#include "server/flow/explain.h"

#define MOST_REASONS 3
#define MOST_ORIGINS 8

const char *const flaw_words[] = {"never", "always", "trap", "refused", "unreached", NULL};

/* One finding being written. */
struct draft {
    struct findings *findings;
    const struct rules *rules;
    struct flaw *flaw;
    struct buffer text;
};

/* False if it is only counted. */
static bool begin(struct draft *draft, struct findings *findings, const struct rules *rules,
                  struct flaw flaw) {
    *draft = (struct draft){.findings = findings, .rules = rules};
    if (findings->counts[flaw.kind]++ >= FINDINGS_KEPT) return false;
    draft->flaw = arena_alloc(&findings->arena, sizeof flaw);
    if (!draft->flaw) return false;
    *draft->flaw = flaw;
    return list_add(&findings->kept[flaw.kind], &findings->arena, draft->flaw);
}

/* Moves the text so far into the arena. */
static char *take_text(struct draft *draft) {
    slice kept = arena_copy(&draft->findings->arena, buffer_slice(&draft->text));
    if (draft->text.failed) draft->findings->arena.failed = true;
    buffer_free(&draft->text);
    return (char *)kept.ptr;
}

static void take_reason(struct draft *draft) {
    list_add(&draft->flaw->reasons, &draft->findings->arena, take_text(draft));
}

static slice shown(const struct draft *draft, int channel, slice state) {
    return state.len ? rules_short(draft->rules, channel, state) : slice_of("no state");
}

static void cite(struct draft *draft, struct origin origin) {
    struct list *origins = &draft->flaw->origins;
    if (!origin.line || origins->count == MOST_ORIGINS) return;
    for (size_t i = 0; i < origins->count; i++) {
        const struct origin *cited = origins->items[i];
        if (cited->line == origin.line && strcmp(cited->file, origin.file) == 0) return;
    }
    struct origin *kept = arena_alloc(&draft->findings->arena, sizeof *kept);
    if (!kept) return;
    *kept = origin;
    list_add(origins, &draft->findings->arena, kept);
}

/* The rules that serve it; or if none does, where it is named. */
static void cite_state(struct draft *draft, slice state) {
    struct policy policy;
    policy_of(draft->rules, state, &policy);
    for (size_t i = 0; i < policy.count; i++) {
        const struct list *parts = &policy.rules[i]->parts;
        for (size_t j = 0; j < parts->count; j++)
            cite(draft, ((const struct rule_part *)parts->items[j])->origin);
    }
    const struct known_tag *known = rules_find(draft->rules, state);
    if (known && !policy.count) cite(draft, known->origin);
}

static void add_refusal(struct draft *draft, const struct verdict *verdict) {
    struct explanation explanation;
    explain_refusal(draft->rules, verdict, &draft->text, &explanation);
    take_reason(draft);
    for (size_t i = 0; i < explanation.origin_count; i++) cite(draft, explanation.origins[i]);
}

/* From the initial states every state is one that the rules know, so those texts last. */
static void add_way(struct draft *draft, struct search *search, uint32_t number) {
    struct arena *arena = &draft->findings->arena;
    struct flaw *flaw = draft->flaw;
    flaw->channels = search->channels;
    if (!search_way(search, number, arena, &flaw->way)) {
        flaw->way.count = 0;
        arena->failed = true;
    }
    struct spelled *spelled = &search->attempts.spelled;
    positions_spell(&search->positions, tuples_at(&search->found, number), spelled);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        const struct channel_state *own = &spelled->state.channels[channel];
        if (own->state.len) flaw->there.channels[channel].state = own->state;
        if (own->stack.len) flaw->there.channels[channel].stack = arena_copy(arena, own->stack);
    }
}

/* The rules on both sides of the way's last move, and then those of the goal's channels. */
static void cite_ending(struct draft *draft, const struct goal *goal) {
    const struct flaw *flaw = draft->flaw;
    if (flaw->way.count) {
        cite_state(draft, flaw->way.steps[flaw->way.count - 1].to);
        cite_state(draft, flaw->way.steps[flaw->way.count - 1].from);
    }
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(goal->channels >> channel & 1)) continue;
        cite_state(draft, flaw->there.channels[channel].state);
        if (goal->tags[channel]) cite_state(draft, goal->tags[channel]->name);
    }
}

void findings_add_never(struct findings *findings, struct search *search, uint32_t number,
                        const struct goal *goal, size_t question) {
    struct draft draft;
    struct flaw flaw = {.kind = FLAW_NEVER, .channel = NO_CHANNEL, .question = question};
    if (!begin(&draft, findings, search->attempts.rules, flaw)) return;
    add_way(&draft, search, number);
    goal_write(goal, draft.rules, &draft.text);
    buffer_add_text(&draft.text, " must never be, but it can be reached.");
    draft.flaw->message = take_text(&draft);
    cite_ending(&draft, goal);
}

void findings_add_always(struct findings *findings, struct search *search, uint32_t number,
                         const struct goal *goal, size_t question) {
    struct draft draft;
    struct flaw flaw = {.kind = FLAW_ALWAYS, .channel = NO_CHANNEL, .question = question};
    if (!begin(&draft, findings, search->attempts.rules, flaw)) return;
    add_way(&draft, search, number);
    goal_write(goal, draft.rules, &draft.text);
    buffer_printf(&draft.text, " must always be within reach, but %s.",
                  number ? "a player can lose every way to it" : "there is no way to it from the start");
    draft.flaw->message = take_text(&draft);
    cite_ending(&draft, goal);
}

/* False if it has no timeout that is held. */
static bool add_hold(struct draft *draft, const struct state *state, int channel) {
    if (!(state->held >> channel & 1) || !timeout_of(draft->rules, state, channel)) return false;
    buffer_add_text(&draft->text, "Its timeout is held by 'hold_while'.");
    take_reason(draft);
    const struct list *holds = &draft->rules->channels[channel].holds;
    for (size_t i = 0; i < holds->count; i++)
        cite(draft, ((const struct condition *)holds->items[i])->origin);
    return true;
}

/* The way is a shortest one, so if the channel was in this state before the last move, that move stranded it.
 * False if it was not. */
static bool add_stranding(struct draft *draft, const struct search *search, uint32_t number, int channel) {
    const struct way *way = &draft->flaw->way;
    if (!way->count || !search_keeps(search, number, channel)) return false;
    const struct way_step *last = &way->steps[way->count - 1];
    if (last->channel == channel) return false;
    buffer_printf(&draft->text,
                  "It has no way out of its own, and once %s has gone to %.*s, no 'sets' can move it. "
                  "Look at that move first.",
                  channel_words[last->channel], SLICE_ARG(shown(draft, last->channel, last->to)));
    take_reason(draft);
    cite_state(draft, last->to);
    return true;
}

static void add_failed_exits(struct draft *draft, struct search *search, uint32_t number, int channel) {
    size_t count;
    struct attempt *tried =
        attempts_list(&search->attempts, tuples_at(&search->found, number), channel, &count);
    bool is_held = add_hold(draft, &search->attempts.spelled.state, channel);
    for (size_t i = 0; i < count && i < MOST_REASONS; i++) {
        if (!attempts_make(&search->attempts, channel, &tried[i])) {
            add_refusal(draft, tried[i].verdict);
            continue;
        }
        buffer_add_text(&draft->text, "One way out passes, but its follow-ups lead straight back.");
        take_reason(draft);
    }
    if (count > MOST_REASONS) {
        buffer_printf(&draft->text, "Its other ways out (%zu) fail too.", count - MOST_REASONS);
        take_reason(draft);
    }
    if (count || is_held || add_stranding(draft, search, number, channel)) return;
    buffer_add_text(&draft->text,
                    "It may be set to no other state, it has no timeout, and its stack is empty. "
                    "Give it a way out, or if the game ends here, 'terminal: true'.");
    take_reason(draft);
}

void findings_add_trap(struct findings *findings, struct search *search, uint32_t number, int channel) {
    struct draft draft;
    slice state = search_stop(search, number, channel)->name;
    struct flaw flaw = {.kind = FLAW_TRAP, .channel = channel, .state = state.len ? state : NO_SLICE};
    if (!begin(&draft, findings, search->attempts.rules, flaw)) return;
    add_way(&draft, search, number);
    buffer_printf(&draft.text, "%s can get stuck in %.*s, and never change again.", channel_words[channel],
                  SLICE_ARG(shown(&draft, channel, state)));
    draft.flaw->message = take_text(&draft);
    cite_state(&draft, state);
    add_failed_exits(&draft, search, number, channel);
}

void findings_add_refused(struct findings *findings, struct search *search, const struct stop *from,
                          const struct doubt *doubt) {
    struct draft draft;
    int channel = from->channel;
    struct flaw flaw = {
        .kind = FLAW_REFUSED, .channel = channel, .state = from->name, .is_timeout = !doubt->target};
    if (!begin(&draft, findings, search->attempts.rules, flaw)) return;
    add_way(&draft, search, doubt->first_tried);
    size_t count;
    struct attempt *tried =
        attempts_list(&search->attempts, tuples_at(&search->found, doubt->first_tried), channel, &count);
    if (search_has_failed(search)) return;
    struct attempt *attempt = &tried[flaw.is_timeout ? count - 1 : doubt->place];
    attempts_make(&search->attempts, channel, attempt);
    if (search_has_failed(search)) return;
    draft.flaw->target = attempt->verdict->known->name;
    buffer_printf(&draft.text, "%s %s from %.*s to %.*s, but that is refused wherever it is tried.",
                  channel_words[channel], flaw.is_timeout ? "times out" : "is allowed to go",
                  SLICE_ARG(shown(&draft, channel, from->name)),
                  SLICE_ARG(shown(&draft, channel, draft.flaw->target)));
    draft.flaw->message = take_text(&draft);
    cite_state(&draft, from->name);
    add_refusal(&draft, attempt->verdict);
}

void findings_add_unreached(struct findings *findings, const struct rules *rules,
                            const struct known_tag *tag) {
    struct draft draft;
    struct flaw flaw = {.kind = FLAW_UNREACHED, .channel = tag->channel, .state = tag->name};
    if (!begin(&draft, findings, rules, flaw)) return;
    buffer_printf(&draft.text, "%s is never under %.*s. Give it a way in, or remove it.",
                  channel_words[tag->channel], SLICE_ARG(shown(&draft, tag->channel, tag->name)));
    draft.flaw->message = take_text(&draft);
    cite(&draft, tag->origin);
    if (tag->rule) cite(&draft, ((const struct rule_part *)tag->rule->parts.items[0])->origin);
}

size_t findings_count(const struct findings *findings) {
    size_t count = 0;
    for (int kind = 0; kind < FLAW_KINDS; kind++) count += findings->counts[kind];
    return count;
}

void findings_free(struct findings *findings) {
    arena_free(&findings->arena);
}
