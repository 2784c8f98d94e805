#include "proto/os/serving.h"

#include "proto/os/native_windows.h"

/* libuv needs one of the C runtime's descriptors for each pipe. */
#define MOST_DESCRIPTORS 2048

static SRWLOCK lock = SRWLOCK_INIT;
static void (*taker)(enum serving_request request);

void serving_prepare(void) {
    SetErrorMode(SEM_FAILCRITICALERRORS); /* no dialogue box for a drive that is empty */
}

size_t serving_raise_handle_limit(size_t wanted) {
    return wanted < MOST_DESCRIPTORS ? wanted : MOST_DESCRIPTORS;
}

/* On a new thread each time. */
static BOOL WINAPI on_console_event(DWORD event) {
    AcquireSRWLockExclusive(&lock);
    bool is_taken = taker != NULL;
    if (taker) taker(SERVING_STOP);
    ReleaseSRWLockExclusive(&lock);
    /* After any other event, returning would end the process before it has closed its database. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return is_taken;
}

void serving_take_requests(void (*on_request)(enum serving_request request)) {
    AcquireSRWLockExclusive(&lock);
    bool is_first = on_request && !taker;
    taker = on_request;
    ReleaseSRWLockExclusive(&lock);
    if (is_first) SetConsoleCtrlHandler(on_console_event, TRUE);
}
