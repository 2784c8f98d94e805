/* Ctrl-C and SIGTERM, for a command that ends in good order on them. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdbool.h>

/* For the rest of the program they only cut a wait short, and are noted. Call it once. */
void interrupt_catch(void);

bool interrupt_came(void);

#endif
