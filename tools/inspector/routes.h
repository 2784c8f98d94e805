/* The only methods that the page can reach, and how a query becomes each one's params. */
#ifndef INSPECTOR_ROUTES_H
#define INSPECTOR_ROUTES_H

#include <stdbool.h>

#define MOST_ARGUMENTS 2
#define MOST_OPTIONS 12

/* How a parameter's text becomes a value. */
enum form {
    FORM_UNUSED, /* the rest of a row */
    FORM_TEXT,
    FORM_FILLED_TEXT, /* as an option, left out if empty */
    FORM_NUMBER,
    FORM_NONZERO, /* as an option, left out if 0 */
    FORM_CHANNEL,
    FORM_ROLE,   /* a gf_role's number */
    FORM_TIMES,  /* so many, evenly spaced from the parameter `start` to `end` */
    FORM_SWITCH, /* true unless 0 */
    FORM_TRUE,   /* whatever the text */
};

/* An absent parameter is an empty text as an argument, and left out as an option. */
struct parameter {
    const char *name; /* in the query; NULL for an option that is always sent */
    enum form form;
    const char *option; /* its key, if that is not `name` */
    const char *unless; /* a switch, which leaves it out */
};

struct route {
    const char *name;
    const char *method; /* if that is not `name` */
    bool changes;       /* it needs POST */
    bool restores;      /* the result is a saved game, and the answer the outcome of restoring that */
    bool of_whole;      /* it concerns no instance */
    bool lays_out;      /* the answer is the layout of the result's DOT text */
    const char
        *long_with; /* a parameter that may make it take seconds, so that it gets a client of its own */

    struct parameter arguments[MOST_ARGUMENTS], options[MOST_OPTIONS];
};

/* NULL if there is none. */
const struct route *route_find(const char *name);

#endif
