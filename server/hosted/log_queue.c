#include "server/hosted/log_queue.h"

#include <stdio.h>

void log_queue_add(struct log_queue *queue, enum log_level level, const char *message) {
    struct buffer line = {0};
    buffer_printf(&line, "%c%s%c", 'a' + level, message, '\0');
    if (line.failed || line.len > ring_room(&queue->lines))
        queue->dropped++;
    else
        ring_write(&queue->lines, buffer_slice(&line));
    buffer_free(&line);
}

void log_queue_deliver(struct log_queue *queue, const gf_embed_options *options) {
    size_t unread = ring_unread(&queue->lines);
    struct buffer lines = {0};
    if (unread && buffer_reserve(&lines, unread)) lines.len = ring_read(&queue->lines, lines.data, unread);
    for (size_t at = 0; at < lines.len; at += strlen(lines.data + at) + 1)
        embed_options_log(options, (enum log_level)(lines.data[at] - 'a'), lines.data + at + 1);
    buffer_free(&lines);
    if (!queue->dropped) return;
    char note[96];
    snprintf(note, sizeof note, "Log lines dropped here, as the game did not poll for them: %zu.",
             atomic_exchange(&queue->dropped, 0));
    embed_options_log(options, LOG_WARNING, note);
}
