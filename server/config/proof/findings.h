/* What a proof found, each worded as a bug report. */
#ifndef PROOF_FINDINGS_H
#define PROOF_FINDINGS_H

#include "server/config/proof/goal.h"
#include "server/config/proof/way.h"

enum flaw_kind { FLAW_NEVER, FLAW_ALWAYS, FLAW_TRAP, FLAW_REFUSED, FLAW_UNREACHED, FLAW_KINDS };

extern const char *const flaw_words[];

/* Of each kind; the rest are counted. */
#define FINDINGS_KEPT 1000

struct flaw {
    enum flaw_kind kind;
    int channel;         /* with the state, what it is about; NO_CHANNEL for a question's */
    slice state, target; /* `target` is where a move that is refused was to lead */
    bool is_timeout;     /* that move is one */
    size_t question;     /* its place among those of its kind */
    const char *message; /* one sentence */
    struct list reasons; /* more sentences, as C strings */
    struct list origins; /* struct origin: the rules to look at */
    unsigned channels;   /* the group that `way` and `there` are of; none for FLAW_UNREACHED */
    struct way way;      /* from the initial states */
    struct state there;  /* its states and stacks */
};

/* Zero-initialise one. It borrows from the rules. */
struct findings {
    struct list kept[FLAW_KINDS]; /* struct flaw */
    size_t counts[FLAW_KINDS];
    struct arena arena; /* arena.failed tells of any failed allocation */
};

struct search;
struct doubt;
struct stop;

/* `number` is that of the nearest combination which shows it. */
void findings_add_never(struct findings *findings, struct search *search, uint32_t number,
                        const struct goal *goal, size_t question);
void findings_add_always(struct findings *findings, struct search *search, uint32_t number,
                         const struct goal *goal, size_t question);
void findings_add_trap(struct findings *findings, struct search *search, uint32_t number, int channel);
void findings_add_refused(struct findings *findings, struct search *search, const struct stop *from,
                          const struct doubt *doubt);
void findings_add_unreached(struct findings *findings, const struct rules *rules,
                            const struct known_tag *tag);

size_t findings_count(const struct findings *findings);
void findings_free(struct findings *findings);

#endif
