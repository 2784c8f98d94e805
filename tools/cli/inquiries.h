/* `gameflow __inquire QUESTION FLAG...`, which the inspector runs: what check, prove and goto find, for the
 * rules that a daemon or a file holds.
 *
 *     findings [--revision N]
 *     proof [--revision N] [--always A=x,B=y]
 *     way --channel CHANNEL [--to TAG] [--at SEQ] [--revision N]
 *
 * It prints the JSON that the page gets and exits 0, or else prints a sentence and exits as commands do. */
#ifndef CLI_INQUIRIES_H
#define CLI_INQUIRIES_H

int inquiries_answer(char **words);

#endif
