#include "server/daemon/output.h"

#include "proto/base/buffer.h"
#include "proto/os/console.h"
#include <uv.h>

/* A pipe keeps a write of this size in one piece, whoever else writes to it. */
#define PIECE_BYTES 4096
#define STACK_BYTES ((size_t)256 * 1024)
#define READY_PATIENCE_MS 500
#define NS_IN_A_MS 1000000

static struct {
    uv_mutex_t lock;
    uv_cond_t has_work, progressed;
    struct buffer waiting, writing; /* the second is the thread's own */
    uint64_t dropped;               /* lines that came before those waiting */
    uint64_t added, finished;       /* calls of output_add: all, and those written or lost */
    output_describe_loss *describe_loss;
} queue;

static uint64_t count_lines(slice text) {
    uint64_t lines = 0;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '\n') lines++;
    return lines;
}

/* The length up to the end of the line that holds `offset`. */
static size_t through_line_at(slice text, size_t offset) {
    const char *end = memchr(text.ptr + offset, '\n', text.len - offset);
    return end ? (size_t)(end - text.ptr) + 1 : text.len;
}

/* As many whole lines as fit a piece, or one longer line. */
static slice first_piece(slice text) {
    size_t len = through_line_at(text, 0);
    while (len < text.len && through_line_at(text, len) <= PIECE_BYTES) len = through_line_at(text, len);
    return (slice){text.ptr, len};
}

/* Returns how many lost lines are still to be told of. */
static uint64_t write_lines(slice text, uint64_t lost) {
    if (lost) {
        char line[256];
        queue.describe_loss(lost, line, sizeof line);
        if (console_write(CONSOLE_ERRORS, slice_of(line)) < strlen(line)) return lost + count_lines(text);
    }
    while (text.len) {
        slice piece = first_piece(text);
        size_t written = console_write(CONSOLE_ERRORS, piece);
        text = (slice){text.ptr + written, text.len - written};
        if (written < piece.len) break;
    }
    return count_lines(text);
}

static void write_queue(void *unused) {
    (void)unused;
    uint64_t lost = 0;
    uv_mutex_lock(&queue.lock);
    for (;;) {
        while (queue.finished == queue.added) uv_cond_wait(&queue.has_work, &queue.lock);
        struct buffer emptied = queue.writing;
        queue.writing = queue.waiting;
        queue.waiting = emptied;
        lost += queue.dropped;
        queue.dropped = 0;
        uint64_t taken = queue.added;
        uv_mutex_unlock(&queue.lock);

        lost = write_lines(buffer_slice(&queue.writing), lost);
        buffer_clear(&queue.writing);

        uv_mutex_lock(&queue.lock);
        queue.finished = taken;
        uv_cond_broadcast(&queue.progressed);
    }
}

/* The older lines go, as the last ones say why the daemon stopped. */
static void drop_older_half(void) {
    slice waiting = buffer_slice(&queue.waiting),
          older = {waiting.ptr, through_line_at(waiting, waiting.len / 2)};
    queue.dropped += count_lines(older);
    buffer_consume(&queue.waiting, older.len);
}

void output_add(slice line) {
    uv_mutex_lock(&queue.lock);
    while (queue.waiting.len && queue.waiting.len + line.len > OUTPUT_QUEUE_BYTES) drop_older_half();
    if (line.len && buffer_reserve(&queue.waiting, line.len))
        buffer_add_slice(&queue.waiting, line);
    else
        queue.dropped++;
    queue.added++;
    uv_mutex_unlock(&queue.lock);
    uv_cond_signal(&queue.has_work);
}

void output_drain(unsigned patience_ms) {
    uint64_t now = uv_hrtime(), deadline = now + (uint64_t)patience_ms * NS_IN_A_MS;
    uv_mutex_lock(&queue.lock);
    for (uint64_t wanted = queue.added; queue.finished < wanted && now < deadline; now = uv_hrtime())
        uv_cond_timedwait(&queue.progressed, &queue.lock, deadline - now);
    uv_mutex_unlock(&queue.lock);
}

/* It is never joined, as it may be stuck in a write when the process ends. */
static int start_thread(uv_thread_cb work) {
    uv_thread_t thread;
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_BYTES};
    return uv_thread_create_ex(&thread, &options, work, NULL);
}

/* Whoever waits for the word may then look in the log for the port. */
static void say_ready(void *unused) {
    (void)unused;
    output_drain(READY_PATIENCE_MS);
    console_write(CONSOLE_OUTPUT, slice_of("ready\n"));
}

int output_say_ready(void) {
    return start_thread(say_ready);
}

int output_start(output_describe_loss *describe_loss) {
    queue.describe_loss = describe_loss;
    int error = uv_translate_sys_error(console_fill_closed());
    if (!error) error = uv_mutex_init(&queue.lock);
    if (!error) error = uv_cond_init(&queue.has_work);
    if (!error) error = uv_cond_init(&queue.progressed);
    return error ? error : start_thread(write_queue);
}
