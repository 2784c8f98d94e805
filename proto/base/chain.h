/* An intrusive, circular, doubly linked list. A zeroed link is in no chain; a head needs chain_init. */
#ifndef PROTO_BASE_CHAIN_H
#define PROTO_BASE_CHAIN_H

#include <stdbool.h>
#include <stddef.h>

struct chain {
    struct chain *next, *previous;
};

#define CHAIN_ITEM(link, type, member) ((type *)(void *)((char *)(link)-offsetof(type, member)))

/* The loop's body may remove the current link, and no other. */
#define CHAIN_EACH(link, head)                                                                               \
    for (struct chain *link = (head)->next, *link##_after = (link)->next; (link) != (head);                  \
         (link) = link##_after, link##_after = (link)->next)

static inline void chain_init(struct chain *head) {
    head->next = head->previous = head;
}

static inline bool chain_is_empty(const struct chain *head) {
    return head->next == head;
}

/* Adds at the end, unless the link is in a chain already. */
static inline void chain_add(struct chain *head, struct chain *link) {
    if (link->next) return;
    *link = (struct chain){head, head->previous};
    head->previous->next = link;
    head->previous = link;
}

static inline void chain_remove(struct chain *link) {
    if (!link->next) return;
    link->next->previous = link->previous;
    link->previous->next = link->next;
    *link = (struct chain){0};
}

/* Removes and returns the first link, or NULL. */
static inline struct chain *chain_take(struct chain *head) {
    struct chain *link = head->next;
    if (link == head) return NULL;
    head->next = link->next;
    link->next->previous = head;
    *link = (struct chain){0};
    return link;
}

static inline size_t chain_count(const struct chain *head) {
    size_t count = 0;
    for (const struct chain *link = head->next; link != head; link = link->next) count++;
    return count;
}

#endif
