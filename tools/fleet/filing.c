#include "tools/fleet/filing.h"

#include "proto/base/printable.h"
#include <inttypes.h>

struct job {
    struct filing *filing;
    struct recorder *recorder;
    const struct message *message;
    const struct content *content;
    struct past past;
    struct trouble *trouble;
};

void filing_note_gap(struct filing *filing, const char *format, ...) {
    struct fault line;
    va_list arguments;
    va_start(arguments, format);
    fault_vformat(&line, format, arguments);
    va_end(arguments);
    printable_add(&filing->notices, slice_of(line.message));
    buffer_add_char(&filing->notices, '\n');
    filing->tally.gaps++;
}

static void note(const struct job *job, const char *what) {
    const struct origin *origin = &job->message->origin;
    filing_note_gap(job->filing, "%s, instance %s, %s-run%" PRId64 ": %s", origin->machine.text,
                    origin->instance.text, job->past.label.text, job->message->to.run, what);
}

static int note_and_mark(const struct job *job, const char *what) {
    note(job, what);
    return recorder_mark(job->recorder, what, job->content->started_us);
}

/* How far the history had come before this message. A filter that passed over its run has moved the past on.
 */
static const struct position *known_before(const struct job *job, const struct recording *recording) {
    bool was_passed_over = !*recording->path && !position_is_ahead(&job->message->to, &job->past.position);
    return was_passed_over ? &job->message->from : &job->past.position;
}

/* Whether something is missing between what was collected and this message. */
static bool find_gap(const struct job *job, const struct recording *recording, struct fault *gap) {
    const struct content *content = job->content;
    const struct position *known = known_before(job, recording), *from = &job->message->from;
    int64_t had = *recording->path ? recording->position.seq : content->first_seq - 1;
    if (known->seq < had) had = known->seq;
    const char *cause = "were lost from the stream, or expired, before they were collected";
    if (from->seq <= had) cause = "were pruned before they were published";
    if (had < content->start.seq)
        fault_format(gap, "Gap: events %" PRId64 " to %" PRId64 " %s.", had + 1, content->start.seq, cause);
    else if (position_is_ahead(from, known))
        fault_format(gap,
                     "Gap: markers, refusals or changes of rules at seq %" PRId64
                     " were lost from the stream, or expired, before they were collected.",
                     known->seq);
    else
        return false;
    return true;
}

static int mark_end(const struct job *job, int64_t run, const char *gap) {
    struct recording earlier = recorder_find(job->recorder, job->past.id, run);
    if (!archive_has(job->recorder->archive, &earlier)) return 0;
    recorder_resume(job->recorder, &earlier);
    return recorder_mark(job->recorder, gap, job->content->started_us);
}

static int begin_recording(const struct job *job, struct recording recording) {
    const struct content *content = job->content;
    bool is_whole =
        content->start.seq < content->first_seq && !object_bool(object_get(content->run, "pruned"));
    archive_name(job->recorder->archive, &job->message->origin, &job->past,
                 is_whole ? 0 : content->start.seq + 1, &recording);
    job->filing->tally.recordings++;
    return recorder_begin(job->recorder, &recording, &job->message->origin, content);
}

/* Leaves the recorder at one that reaches the message's start. A gap is marked on both of its sides. */
static int open_recording(const struct job *job, const struct recording *recording) {
    struct fault gap;
    bool has_gap = find_gap(job, recording, &gap);
    bool reaches = *recording->path && recording->position.seq >= job->content->start.seq;
    bool goes_on = reaches && archive_has(job->recorder->archive, recording);
    if (goes_on) {
        recorder_resume(job->recorder, recording);
    } else {
        int64_t earlier_run = *recording->path ? recording->run : known_before(job, recording)->run;
        bool is_earlier = earlier_run <= recording->run;
        if (has_gap && is_earlier && mark_end(job, earlier_run, gap.message)) return -1;
        if (begin_recording(job, *recording)) return -1;
    }
    if (reaches && !goes_on &&
        note_and_mark(job, "Gap: the file with the run's earlier part was removed or changed."))
        return -1;
    return has_gap ? note_and_mark(job, gap.message) : 0;
}

static enum filing_result misfit(const struct job *job) {
    job->trouble->fault = job->recorder->misfit;
    return FILING_MISFIT;
}

static enum filing_result add_config(const struct job *job, const msgpack_object *config) {
    struct recording *recording = &job->recorder->recording;
    int64_t revision = object_int(object_get(config, "revision"));
    if (revision <= recording->configured) return FILED;
    struct parcel parcel;
    const gf_value *files;
    parcel_unpack(object_get(config, "parcel"), &parcel);
    if (configs_get(&job->filing->configs, &parcel, &files, job->trouble)) return FILING_TROUBLE;
    if (files) return recorder_add_config(job->recorder, revision, files) ? misfit(job) : FILED;
    if (revision <= recording->lacked) return FILED;
    recording->lacked = revision;
    struct fault gap;
    fault_format(
        &gap,
        "Gap: the files of config revision %" PRId64
        " are no longer in the stream, or this version cannot load them. No event is missing for that.",
        revision);
    return note_and_mark(job, gap.message) ? misfit(job) : FILED;
}

static enum filing_result record(const struct job *job) {
    const struct content *content = job->content;
    struct recording found = recorder_find(job->recorder, job->past.id, job->message->to.run);
    if (!position_is_ahead(&job->message->to, &found.position)) return FILED;
    if (open_recording(job, &found)) return misfit(job);
    struct recording *recording = &job->recorder->recording;
    for (size_t i = 0; i < object_count(content->configs); i++) {
        enum filing_result result = add_config(job, object_at(content->configs, i));
        if (result) return result;
    }
    if (content->dropped > recording->dropped) {
        recording->dropped = content->dropped;
        if (note_and_mark(job,
                          "Gap: refusals may be missing, as some went over the instance's limit before they "
                          "were published."))
            return misfit(job);
    }
    int64_t seq = recording->position.seq;
    if (recorder_add(job->recorder, job->message, content)) return misfit(job);
    job->filing->tally.events += recording->position.seq - seq;
    return FILED;
}

static bool is_of_another_past(const struct job *job) {
    struct recording recording = recorder_find(job->recorder, job->past.id, job->message->to.run);
    if (*recording.path && content_contradicts(job->content, job->message, &recording.position)) return true;
    return content_contradicts(job->content, job->message, &job->past.position);
}

static enum filing_result file_content(struct job *job) {
    struct ledger *ledger = job->recorder->archive->ledger;
    const struct filter *filter = &job->filing->filter;
    job->past = ledger_past(ledger, &job->message->origin);
    if (is_of_another_past(job)) job->past = ledger_add_past(ledger, &job->message->origin);
    enum filing_result result = FILED;
    struct fault gap;
    bool is_early = job->content->started_us < filter->since_us,
         is_late = job->content->started_us >= filter->until_us;
    if (!is_early && !is_late) result = record(job);
    /* What is missing before a run that is too late may have been in time, if it can be of an earlier run. */
    int64_t run = job->message->to.run;
    bool may_be_wanted = is_late && run > 1 && run > job->past.position.run;
    bool is_new = position_is_ahead(&job->message->to, &job->past.position);
    bool follows_loss = is_new && job->past.position.seq < job->content->start.seq;
    if (may_be_wanted && follows_loss && find_gap(job, &(struct recording){0}, &gap)) note(job, gap.message);
    position_advance(&job->past.position, &job->message->to);
    ledger_put_past(ledger, &job->past);
    return result;
}

static enum filing_result file_bytes(struct filing *filing, const struct message *message, slice bytes,
                                     struct trouble *trouble) {
    struct content content;
    struct job job = {filing, &filing->recorder, message, &content, .trouble = trouble};
    enum filing_result result = FILING_MISFIT;
    if (content_read(&content, bytes, message))
        result = file_content(&job);
    else
        fault_format(&trouble->fault, "Its content is malformed.");
    content_free(&content);
    return result;
}

enum filing_result filing_take(struct filing *filing, const struct message *message,
                               struct trouble *trouble) {
    if (message->content.len) return file_bytes(filing, message, message->content, trouble);
    struct buffer bytes = {0};
    int found = parcel_fetch(&filing->configs.source, &message->parcel, &bytes, trouble);
    enum filing_result result = found < 0 ? FILING_TROUBLE : FILING_MISFIT;
    if (!found) fault_format(&trouble->fault, "Its content is no longer in the stream.");
    if (found > 0) result = file_bytes(filing, message, buffer_slice(&bytes), trouble);
    buffer_free(&bytes);
    return result;
}
