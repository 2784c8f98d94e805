/* What game.c needs of a terminal, where a real game has its engine:
 *
 *   keyboard_open, keyboard_close   keys arrive one by one, unseen, with Ctrl-C among them as 3
 *   keyboard_next                   sleeps for a frame, then gives a key if there is one; at the input's end,
 * 'q'
 */
#ifndef EXAMPLES_KEYBOARD_H
#define EXAMPLES_KEYBOARD_H

#ifdef _WIN32
#include "keyboard_windows.h"
#else
#include "keyboard_posix.h"
#endif

#endif
