#include "server/service/methods/page.h"

#include "proto/wire/keys.h"
#include <stdlib.h>

#define BYTES_IN_AN_EFFORT 64

bool page_has_room(struct page *page) {
    page->more =
        page->items.count == page->limit || page->out.len > LIMIT_PAGE_BYTES - 4 * (size_t)LIMIT_NOTE;
    return !page->more;
}

static enum rpc_error fill_slice(struct job *job, struct call *call, bool *done) {
    struct page *page = (struct page *)job;
    page->call = call;
    while (!*done && !call_is_spent(call)) {
        size_t before = page->out.len;
        page->paused = false;
        int status = page->walk(page);
        if (status < 0 || page->failed) return call_storage_error(call);
        call->effort += (page->out.len - before) / BYTES_IN_AN_EFFORT;
        *done = !status && !page->paused;
    }
    if (!*done) return RPC_OK;
    if (page->limit) map_bool(page->result, KEY_MORE, page->more);
    call_answer_with(call, &page->out);
    return RPC_OK;
}

static void free_page(struct job *job) {
    buffer_free(&((struct page *)job)->out);
    free(job);
}

enum rpc_error page_begin(struct call *call, const char *key, const struct page *wanted) {
    struct page *page = malloc(sizeof *page);
    if (!page) return REFUSE_NO_MEMORY(call);
    *page = *wanted;
    page->job = (struct job){.step = fill_slice, .free = free_page};
    page->result = map_open(&page->out);
    page->items = items_open(map_key(page->result, key));
    call->session->job = &page->job;
    return RPC_OK;
}
