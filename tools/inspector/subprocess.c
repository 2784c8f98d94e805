#include "tools/inspector/subprocess.h"

#include "proto/base/buffer.h"
#include "proto/os/peer.h"
#include "proto/os/process.h"
#include "tools/shared/event_loop.h"
#include "tools/shared/standard_files.h"

#define LOOK_EVERY_MS 25

struct job {
    const struct subprocess *program;
    struct subprocess_result result;
    uv_loop_t loop;
    uv_process_t process;
    uv_pipe_t input, output;
    uv_write_t writing;
    uv_timer_t patience, look;
    char chunk[16384];
    struct buffer printed;
    bool has_ended, is_read;
};

static void stop_if_done(struct job *job) {
    bool wants_output = job->result.end == SUBPROCESS_EXITED && !job->is_read;
    if (job->has_ended && !wants_output) uv_stop(&job->loop);
}

static void give_up(struct job *job, enum subprocess_end why) {
    if (job->result.end == SUBPROCESS_EXITED) job->result.end = why;
    if (!job->has_ended) uv_process_kill(&job->process, SIGKILL);
    stop_if_done(job);
}

static void on_end(uv_process_t *process, int64_t status, int signal_number) {
    struct job *job = process->loop->data;
    job->has_ended = true;
    job->result.status = status;
    if (signal_number) give_up(job, SUBPROCESS_BROKEN);
    stop_if_done(job);
}

static void on_too_slow(uv_timer_t *timer) {
    give_up(timer->loop->data, SUBPROCESS_TOO_SLOW);
}

static void look_for_asker(uv_timer_t *timer) {
    struct job *job = timer->loop->data;
    if (peer_has_left(job->program->asker)) give_up(job, SUBPROCESS_ABANDONED);
}

static void lend_chunk(uv_handle_t *output, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    struct job *job = output->loop->data;
    *space = uv_buf_init(job->chunk, sizeof job->chunk);
}

static void on_output(uv_stream_t *output, ssize_t count, const uv_buf_t *space) {
    struct job *job = output->loop->data;
    if (count >= 0) {
        buffer_add(&job->printed, space->base, (size_t)count);
        return;
    }
    uv_read_stop(output);
    job->is_read = true;
    if (count != UV_EOF) give_up(job, SUBPROCESS_BROKEN);
    stop_if_done(job);
}

static void on_written(uv_write_t *writing, int error) {
    (void)error; /* the program's exit status tells */
    uv_handle_t *input = (uv_handle_t *)writing->handle;
    if (!uv_is_closing(input)) uv_close(input, NULL);
}

static int spawn(struct job *job) {
    const struct subprocess *program = job->program;
    uv_pipe_init(&job->loop, &job->input, false);
    uv_pipe_init(&job->loop, &job->output, false);
    uv_stdio_container_t files[STANDARD_FILE_COUNT] = {
        {.flags = program->input ? UV_CREATE_PIPE | UV_READABLE_PIPE : UV_IGNORE,
         .data.stream = (uv_stream_t *)&job->input},
        {.flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&job->output},
        {.flags = program->shows_errors ? UV_INHERIT_FD : UV_IGNORE, .data.fd = STANDARD_ERROR}};
    uv_process_options_t options = {.file = program->words[0],
                                    .args = (char **)program->words,
                                    .flags = UV_PROCESS_WINDOWS_HIDE,
                                    .exit_cb = on_end,
                                    .stdio = files,
                                    .stdio_count = STANDARD_FILE_COUNT};
    process_tie_children(true);
    return uv_spawn(&job->loop, &job->process, &options);
}

static void attend(struct job *job) {
    const struct subprocess *program = job->program;
    int error = uv_read_start((uv_stream_t *)&job->output, lend_chunk, on_output);
    if (!error && program->input) {
        uv_buf_t text = uv_buf_init((char *)program->input, (unsigned)strlen(program->input));
        error = uv_write(&job->writing, (uv_stream_t *)&job->input, &text, 1, on_written);
    }
    if (error) give_up(job, SUBPROCESS_BROKEN);
    uv_timer_init(&job->loop, &job->patience);
    uv_timer_start(&job->patience, on_too_slow, program->patience_ms, 0);
    uv_timer_init(&job->loop, &job->look);
    if (handle_is_open(program->asker)) uv_timer_start(&job->look, look_for_asker, 0, LOOK_EVERY_MS);
    uv_run(&job->loop, UV_RUN_DEFAULT);
}

struct subprocess_result subprocess_run(const struct subprocess *program) {
    struct job job = {.program = program};
    int error = uv_loop_init(&job.loop);
    if (!error) {
        job.loop.data = &job;
        error = spawn(&job);
        if (!error) attend(&job);
        event_loop_close(&job.loop);
    }
    if (error) return (struct subprocess_result){.end = SUBPROCESS_UNSTARTED, .error = error};
    buffer_add_char(&job.printed, '\0');
    if (job.printed.failed) job.result.end = SUBPROCESS_BROKEN;
    if (job.result.end == SUBPROCESS_EXITED)
        job.result.output = job.printed.data;
    else
        buffer_free(&job.printed);
    return job.result;
}
