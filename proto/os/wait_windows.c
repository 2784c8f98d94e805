#include "proto/os/wait.h"

#include "proto/os/native_windows.h"

enum wait_result wait_asleep(int timeout_ms) {
    Sleep(timeout_ms < 0 ? INFINITE : (DWORD)timeout_ms);
    return WAIT_TIMED_OUT;
}

void wait_for_others(void) {
    SwitchToThread();
}
