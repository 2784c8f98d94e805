/* What a program needs of its own process and its children, and libuv lacks. These change the whole process,
 * so no library may call them. */
#ifndef PROTO_OS_PROCESS_H
#define PROTO_OS_PROCESS_H

#include <stdbool.h>

/* The program that opens a URL in the user's browser. */
extern const char process_url_opener[];

/* Whether the children that this thread starts from here on are told to stop when it ends, however it ends.
 */
void process_tie_children(bool tied);

/* Runs another program in this one's stead, which the caller's caller cannot tell from having started that
 * one. A bare name is looked for on PATH. Returns only on failure, with the errno: ENOSYS where there is no
 * such thing. */
int process_become(const char *program, const char *const *words);

/* From here on, a request to stop (Ctrl-C, a hang-up, a kill that can be caught) is only noted. */
void process_catch_stops(void);

/* The number of the latest such signal, or 0. */
int process_caught_stop(void);

/* Passes caught requests on to a child, but not the terminal's, which reach it anyway. 0 ends that. */
void process_relay_stops(int child_id);

/* Removes the file if a signal ends the process, unless stops are being caught. The path must last until the
 * next call; NULL is no file. */
void process_remove_if_killed(const char *path);

/* True while that removal waits, on a system that cannot remove what SQLite has open. Close the file, and
 * exit. */
bool process_is_ending(void);

/* Makes a signal that libuv is watching end a blocked write, which would otherwise go on waiting. */
void process_break_waits_on(int signal_number);

/* Each makes a failed write an error, where it would end the process. */
void process_survive_closed_pipes(void);
void process_survive_file_size_limit(void);

/* The permissions that the user wants an ordinary new file to have. */
int process_new_file_mode(void);

#endif
