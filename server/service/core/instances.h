/* All the instances: finds, makes and deletes them. */
#ifndef SERVICE_INSTANCES_H
#define SERVICE_INSTANCES_H

#include "proto/base/table.h"
#include "server/service/core/instance.h"

struct instances {
    struct instance_context context;
    struct chain all;      /* by their change numbers */
    struct table index;    /* by name */
    struct buffer sorted;  /* pointers, by name */
    struct deadlines idle; /* the longest idle first */
    /* Making an instance is a change, and so is each commit of its events, markers or refusals. */
    int64_t changes, all_changed_at;      /* the latest number, and that of the latest configuration */
    char start_id[HISTORY_ID_DIGITS + 1]; /* tells those numbers from another service's */
    bool has_orphan;                      /* a timeline was left without an instance, as memory ran out */
};

/* In order of name. It lasts until an instance is made or deleted. */
struct instance_list {
    struct instance **items;
    size_t count;
};

void instances_init(struct instances *instances, struct turn *turn, const struct core_listener *listener);
/* Takes in those that the store has. */
int instances_load(struct instances *instances, struct fault *fault);
void instances_free(struct instances *instances);

/* When other rules have come into force: queues each for its next timeout. */
void instances_schedule(struct instances *instances);

struct instance *instances_find(const struct instances *instances, slice name);

struct instance_list instances_by_name(const struct instances *instances);

/* Fills a list with those whose change number is higher. False if they are more than its count. */
bool instances_changed_after(const struct instances *instances, int64_t number, struct instance_list *list);

/* The place of the first whose name comes after that one. */
size_t instance_list_after(struct instance_list list, const char *name);

enum create_status { CREATE_DONE, CREATE_TOO_MANY, CREATE_NOT_STORED, CREATE_NO_MEMORY };

/* Makes and commits an instance whose name is free, under the config revision that is in force. */
enum create_status instances_create(struct instances *instances, slice name, slice source, int64_t revision,
                                    struct instance **instance);

/* Commits, and frees them all unless that fails. */
int instances_delete(struct instances *instances, struct instance *const *doomed, size_t count);

/* After a commit: writes the refusals that are due, and tells the listener of what was stored. */
void instances_settle(struct instances *instances, bool stored);

#endif
