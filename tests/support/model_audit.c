#include "tests/support/model_audit.h"

#include "tests/support/blocks.h"

static const char *or_dash(const char *word) {
    return word ? word : "-";
}

static const char *word_at(doc map, const char *key) {
    return object_is_nil(at(map, key)) ? NULL : text_at(map, key);
}

/* Whether a configuration's events share a batch is not stated. */
static const char *describe(char *out, size_t size, const struct model_event *event) {
    bool configured = strcmp(event->kind, "rename") == 0 || strcmp(event->kind, "initial") == 0;
    snprintf(out, size, "%s %s via %s%s, %s to %s, data %s, batch %" PRId64 ", at %" PRId64,
             channel_words[event->channel], event->kind, or_dash(event->via),
             event->by_timeout ? " (source timeout)" : "", model_short_tag(event->from),
             model_short_tag(event->to), or_dash(event->data), configured ? 0 : event->batch, event->time_us);
    return out;
}

static void assert_event(const struct model *model, doc event) {
    int64_t seq = int_at(event, "seq");
    if (seq > model->state.seq) STOP("the model has no %s", json(event));
    int channel = model_read_channel(at(event, "channel"));
    struct model_event actual = {.channel = channel,
                                 .from = model_read_tag(channel, at(event, "from")),
                                 .to = model_read_tag(channel, at(event, "to")),
                                 .kind = text_at(event, "kind"),
                                 .via = word_at(event, "via"),
                                 .data = model_read_data(at(event, "data")),
                                 .by_timeout = strcmp(or_dash(word_at(event, "source")), "timeout") == 0,
                                 .batch = int_at(event, "batch"),
                                 .time_us = int_at(event, "time_us")};
    char found[256], wanted[256];
    if (strcmp(describe(found, sizeof found, &actual),
               describe(wanted, sizeof wanted, &model->events[seq])) != 0)
        STOP("event %" PRId64 " is\n  %s\nand not\n  %s", seq, found, wanted);
    model_count(or_dash(model->events[seq].via));
    model_count(model->events[seq].kind);
}

static bool ends_a_move(const struct model *model, int64_t seq) {
    return seq == model->state.seq || !model->events[seq].batch ||
           model->events[seq + 1].batch != model->events[seq].batch;
}

static void take_snapshot(struct model_state *mirror, doc snapshot) {
    *mirror = model_read_snapshot(snapshot);
    mirror->seq = int_at(snapshot, "seq");
    mirror->time_us = int_at(snapshot, "now_us");
}

void model_twin_join(struct model_twin *twin, struct host *host) {
    twin->peer = peer_join(host, false);
    call(twin->peer, "hello", text("[{instance: %s}]", twin->name));
    take_snapshot(&twin->mirror, at(call(twin->peer, "subscribe", "[]"), "snapshot"));
}

void model_twin_start(struct model_twin *twin, struct host *host, const char *name,
                      const struct model_rules *rules) {
    *twin = (struct model_twin){.name = name, .first_seq = 1};
    twin->history = scratch_memory(MODEL_MOST_EVENTS * sizeof(doc));
    twin->model = (struct model){.rules = rules, .state = model_empty_state()};
    twin->model.events = scratch_memory(MODEL_MOST_EVENTS * sizeof(struct model_event));
    twin->model.state.time_us = host->now.wall_us;
    model_adopt_rules(&twin->model);
    model_twin_join(twin, host);
}

static void follow_notes(struct model_twin *twin) {
    for (doc note; (note = next_note(twin->peer));) {
        doc content = at(note, "2.1");
        if (strcmp(text_at(note, "1"), "config") == 0) {
            assert_int_equal(int_at(content, "seq"), twin->mirror.seq);
            take_snapshot(&twin->mirror, content);
            continue;
        }
        assert_string_equal(text_at(note, "1"), "events");
        for (size_t i = 0; i < object_count(content); i++) {
            assert_event(&twin->model, object_at(content, i));
            model_follow(&twin->mirror, object_at(content, i));
        }
        assert_true(ends_a_move(&twin->model, twin->mirror.seq));
    }
}

static void assert_timer(const struct model *model, int number, doc timer) {
    const struct model_channel *channel = &model->state.channels[number];
    struct model_policy policy = model_policy_of(model, number, channel->now.state);
    if (policy.go == channel->now.state) policy.go = NONE;
    assert_int_equal(model_read_tag(number, at(timer, "go")), policy.go);
    if (policy.go == NONE) return;
    int64_t remaining_us = policy.after_us - channel->now.elapsed_us;
    assert_int_equal(int_at(timer, "remaining_us"), remaining_us > 0 ? remaining_us : 0);
    if (channel->held) model_count("a held timeout");
}

/* A refusal that has come again is listed again, with a higher count. */
static void count_timeouts(struct model_twin *twin, doc refusal) {
    struct counted_refusal *counted = twin->counted;
    while (counted && counted->id != int_at(refusal, "id")) counted = counted->next;
    if (!counted) {
        counted = scratch_memory(sizeof *counted);
        *counted = (struct counted_refusal){.id = int_at(refusal, "id"), .next = twin->counted};
        twin->counted = counted;
    }
    twin->refused_timeouts += (int)(int_at(refusal, "count") - counted->count);
    counted->count = int_at(refusal, "count");
}

static void assert_refused_timeouts(struct model_twin *twin) {
    doc reply = call(twin->peer, "refusals", text("[{after: %" PRId64 "}]", twin->last_refusal));
    for (size_t i = 0; i < object_count(at(reply, "refusals")); i++) {
        doc refusal = object_at(at(reply, "refusals"), i);
        twin->last_refusal = int_at(refusal, "number");
        if (strcmp(or_dash(word_at(refusal, "source")), "timeout") == 0) count_timeouts(twin, refusal);
    }
    if (twin->refused_timeouts != twin->model.refused_timeouts)
        STOP("%d timeouts were noted as refused, and not %d: %s", twin->refused_timeouts,
             twin->model.refused_timeouts, json(reply));
}

void model_audit_present(struct model_twin *twin) {
    const struct model *model = &twin->model;
    doc status = call(twin->peer, "status", "[]");
    follow_notes(twin);
    model_assert_snapshot(status, &model->state, "status");
    assert_int_equal(int_at(status, "seq"), model->state.seq);
    for (int i = 0; i < CHANNEL_COUNT; i++)
        assert_timer(model, i, at(object_at(at(status, "channels"), (size_t)i), "timeout"));
    assert_int_equal(twin->mirror.seq, model->state.seq);
    model_pass_time(&twin->mirror, model->state.time_us);
    model_assert_state(&twin->mirror, &model->state, "the subscriber");
    assert_refused_timeouts(twin);
}

static model_tags read_tags(int channel, doc list) {
    model_tags tags = 0;
    for (size_t i = 0; i < object_count(list); i++)
        tags |= (model_tags)1 << model_read_tag(channel, object_at(list, i));
    return tags;
}

static const char *try_out(const struct model *model, enum model_op op, int channel, int tag) {
    struct model trial = *model;
    return model_change(&trial, &(struct model_change){.op = op, .channel = channel, .tag = tag});
}

void model_audit_allowed(struct model_twin *twin, int channel) {
    const struct model *model = &twin->model;
    const struct model_channel *now = &model->state.channels[channel];
    struct model_policy policy = model_policy_of(model, channel, now->now.state);
    doc allowed = call(twin->peer, "allowed", text("[%d]", channel));
    model_tags passing = 0, denied = read_tags(channel, at(allowed, "deny"));
    for (int tag = 0; tag < MODEL_RULED_TAGS; tag++) {
        assert_int_equal(model_covers(denied, tag), model_covers(policy.deny, tag));
        if (model->rules->channels[channel].declared >> tag & 1 && !try_out(model, MODEL_SET, channel, tag))
            passing |= (model_tags)1 << tag;
    }
    if (read_tags(channel, at(allowed, "states")) != passing)
        STOP("the states %#" PRIx64 " would pass, but `allowed` says %s", passing, json(allowed));
    assert_false(read_tags(channel, at(allowed, "allow")) & ~(policy.allow | policy.always_allow));
    assert_int_equal(object_bool(at(allowed, "terminal")), policy.terminal);
    assert_int_equal(object_bool(at(allowed, "open")), !policy.terminal && !policy.allow && !policy.closed);
    assert_int_equal(at(allowed, "back") != NULL, now->depth > 0);
    assert_int_equal(object_bool(at(allowed, "back")), !try_out(model, MODEL_BACK, channel, NONE));
    if (now->previous.state != NONE && now->previous.state != now->now.state)
        assert_int_equal(object_bool(at(allowed, "revert")), !try_out(model, MODEL_REVERT, channel, NONE));
}

static void read_history(struct model_twin *twin) {
    for (int64_t seq = twin->first_seq - 1; seq < twin->model.state.seq;) {
        const char *options = text("after: %" PRId64 ", limit: %u", seq, 1 + pick(900));
        doc page = call(twin->peer, "history", text("[{%s}]", options));
        doc block = at(call(twin->peer, "history", text("[{%s, block: 1}]", options)), "block");
        assert_string_equal(json(events_of_block(block)), json(at(page, "events")));
        assert_true(object_count(at(page, "events")) > 0);
        for (size_t i = 0; i < object_count(at(page, "events")); i++) {
            twin->history[++seq] = object_at(at(page, "events"), i);
            assert_int_equal(int_at(twin->history[seq], "seq"), seq);
            assert_event(&twin->model, twin->history[seq]);
        }
    }
}

void model_audit_prune(struct model_twin *twin) {
    int64_t kept = twin->model.state.seq - twin->first_seq + 1;
    if (kept < 2) return;
    read_history(twin);
    int64_t before = twin->first_seq + pick((unsigned)kept / 2);
    int64_t first = int_at(call(twin->peer, "prune", text("[{before: %" PRId64 "}]", before)), "first_seq");
    assert_between(first, twin->first_seq, before);
    if (first > twin->first_seq) model_count("pruning");
    assert_true(first == 1 || ends_a_move(&twin->model, first - 1));
    twin->first_seq = first;
}

/* Follows the history to the end of the next move, and leaves out its last event's amendments. */
static void follow_move(const struct model_twin *twin, struct model_state *fold) {
    doc event;
    do {
        if (fold->seq) model_follow_amendments(fold, twin->history[fold->seq]);
        event = twin->history[fold->seq + 1];
        model_follow(fold, event);
    } while (fold->seq < twin->model.state.seq && int_at(event, "batch") &&
             int_at(twin->history[fold->seq + 1], "batch") == int_at(event, "batch"));
}

static void audit_late_subscriber(const struct model_twin *twin) {
    struct peer *late = peer_join(twin->peer->host, false);
    int64_t seq = twin->first_seq - 1;
    call(late, "hello", text("[{instance: %s}]", twin->name));
    assert_matches(call(late, "subscribe", text("[{after: %" PRId64 "}]", seq)), "{gap: false}");
    while (seq < twin->model.state.seq) {
        doc events = at(next_note(late), "2.1");
        assert_true(object_count(events) > 0);
        for (size_t i = 0; i < object_count(events); i++) {
            assert_int_equal(int_at(object_at(events, i), "seq"), ++seq);
            assert_event(&twin->model, object_at(events, i));
        }
        assert_true(ends_a_move(&twin->model, seq));
    }
    peer_close(late);
}

void model_audit_past(struct model_twin *twin) {
    struct model_state fold = model_empty_state();
    read_history(twin);
    while (fold.seq < twin->model.state.seq) {
        int64_t first = fold.seq + 1;
        follow_move(twin, &fold);
        struct model_state amended = fold;
        model_follow_amendments(&amended, twin->history[fold.seq]);
        for (int64_t seq = first; seq >= twin->first_seq && seq <= fold.seq; seq++) {
            const char *params = text("[{at: %" PRId64 "}]", seq);
            doc status = call(twin->peer, "status", params);
            assert_int_equal(int_at(status, "seq"), fold.seq);
            model_assert_snapshot(status, &amended, "status at");
            model_assert_save(text_at(call(twin->peer, "save", params), "save"), &amended, "save at");
        }
    }
    if (fold.seq) model_follow_amendments(&fold, twin->history[fold.seq]);
    model_pass_time(&fold, twin->model.state.time_us);
    model_assert_state(&fold, &twin->model.state, "the fold of the history");
    audit_late_subscriber(twin);
}

void model_audit_replay(const struct model_twin *twin) {
    struct host *host = host_start(NULL);
    struct peer *copy = peer_join(host, false);
    struct model_state fold = model_empty_state();
    struct buffer events = {0};
    while (fold.seq < twin->model.state.seq) {
        int64_t first = fold.seq + 1;
        follow_move(twin, &fold);
        host_pass(host, fold.time_us - host->now.wall_us);
        buffer_clear(&events);
        for (int64_t seq = first; seq <= fold.seq; seq++)
            buffer_printf(&events, "%s, ", json(twin->history[seq]));
        doc reply = call(copy, "replay", text("[[%s], {snapshot: true}]", buffer_text(&events)));
        struct model_state amended = fold;
        model_follow_amendments(&amended, twin->history[fold.seq]);
        model_assert_snapshot(at(reply, "snapshot"), &amended, "the replay");
    }
    buffer_free(&events);
    peer_close(copy);
    host_stop(host);
}
