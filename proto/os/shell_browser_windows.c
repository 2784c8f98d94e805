/* Apart from shell_windows.c, so that only the inspector loads the desktop's libraries. */
#include "proto/os/shell.h"

#include <windows.h>

#include <objbase.h>
#include <shellapi.h>

#define LONGEST_URL 2048

bool shell_open_url(const char *url) {
    wchar_t wide[LONGEST_URL];
    if (!MultiByteToWideChar(CP_UTF8, 0, url, -1, wide, LONGEST_URL)) return false;
    HRESULT started = CoInitializeEx(NULL, COINIT_APARTMENTTHREADED | COINIT_DISABLE_OLE1DDE);
    SHELLEXECUTEINFOW request = {.cbSize = sizeof request,
                                 .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                                 .lpFile = wide,
                                 .nShow = SW_SHOWNORMAL};
    bool opened = ShellExecuteExW(&request);
    if (SUCCEEDED(started)) CoUninitialize();
    return opened;
}
