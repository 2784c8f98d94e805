#include "tools/inspector/layout.h"

#include "proto/base/buffer.h"
#include "proto/os/process.h"
#include "tools/shared/event_loop.h"
#include "tools/shared/standard_files.h"

#define PATIENCE_MS 5000

struct job {
    uv_loop_t loop;
    uv_process_t process;
    uv_pipe_t input, output;
    uv_write_t writing;
    uv_timer_t patience;
    char chunk[16384];
    struct buffer json;
    bool has_ended, has_succeeded, is_read;
};

static void stop_if_done(struct job *job) {
    if (job->has_ended && (job->is_read || !job->has_succeeded)) uv_stop(&job->loop);
}

static void on_end(uv_process_t *process, int64_t status, int signal_number) {
    struct job *job = process->loop->data;
    job->has_ended = true;
    job->has_succeeded = !status && !signal_number;
    stop_if_done(job);
}

static void give_up(uv_timer_t *timer) {
    struct job *job = timer->loop->data;
    if (job->has_ended)
        uv_stop(&job->loop);
    else
        uv_process_kill(&job->process, SIGKILL);
}

static void lend_chunk(uv_handle_t *output, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    struct job *job = output->loop->data;
    *space = uv_buf_init(job->chunk, sizeof job->chunk);
}

static void on_output(uv_stream_t *output, ssize_t count, const uv_buf_t *space) {
    struct job *job = output->loop->data;
    if (count >= 0) {
        buffer_add(&job->json, space->base, (size_t)count);
        return;
    }
    uv_read_stop(output);
    job->is_read = count == UV_EOF;
    stop_if_done(job);
}

static void on_written(uv_write_t *writing, int error) {
    (void)error; /* dot's exit status tells */
    uv_handle_t *input = (uv_handle_t *)writing->handle;
    if (!uv_is_closing(input)) uv_close(input, NULL);
}

static int spawn_dot(struct job *job) {
    static const char *const words[] = {
        "dot", "-q", "-Tjson0", "-Granksep=0.26", "-Gnodesep=0.3", "-Nheight=0.42", "-Nmargin=0.16,0.05",
        NULL};
    uv_pipe_init(&job->loop, &job->input, false);
    uv_pipe_init(&job->loop, &job->output, false);
    uv_stdio_container_t files[STANDARD_FILE_COUNT] = {
        {.flags = UV_CREATE_PIPE | UV_READABLE_PIPE, .data.stream = (uv_stream_t *)&job->input},
        {.flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&job->output},
        {.flags = UV_INHERIT_FD, .data.fd = STANDARD_ERROR}};
    uv_process_options_t options = {.file = words[0],
                                    .args = (char **)words,
                                    .exit_cb = on_end,
                                    .stdio = files,
                                    .stdio_count = STANDARD_FILE_COUNT};
    process_tie_children(true);
    return uv_spawn(&job->loop, &job->process, &options);
}

static int run_dot(struct job *job, const char *dot) {
    int error = spawn_dot(job);
    if (error) return error;
    uv_buf_t text = uv_buf_init((char *)dot, (unsigned)strlen(dot));
    error = uv_write(&job->writing, (uv_stream_t *)&job->input, &text, 1, on_written);
    if (!error) error = uv_read_start((uv_stream_t *)&job->output, lend_chunk, on_output);
    uv_timer_init(&job->loop, &job->patience);
    uv_timer_start(&job->patience, give_up, error ? 0 : PATIENCE_MS, 0);
    uv_run(&job->loop, UV_RUN_DEFAULT);
    return error;
}

char *layout_graph(const char *dot, const char **problem) {
    struct job job = {0};
    int error = uv_loop_init(&job.loop);
    if (!error) {
        job.loop.data = &job;
        error = run_dot(&job, dot);
        event_loop_close(&job.loop);
    }
    bool has_answer = job.has_succeeded && job.is_read && job.json.len;
    buffer_add_char(&job.json, '\0');
    if (has_answer && !job.json.failed) return job.json.data;
    buffer_free(&job.json);
    if (error == UV_ENOENT || error == UV_EACCES)
        *problem = "Install Graphviz (the package graphviz) to see state graphs.";
    else
        *problem = "Graphviz could not lay this graph out within 5 seconds. Try 'gameflow graph'.";
    return NULL;
}
