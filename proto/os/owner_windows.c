#include "proto/os/owner_windows.h"

#include <aclapi.h>
#include <sddl.h>
#include <stdio.h>

union user {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
};

static os_error find_user(union user *user) {
    HANDLE token;
    DWORD size;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return (os_error)GetLastError();
    os_error error = error_of_call(GetTokenInformation(token, TokenUser, user, sizeof *user, &size));
    CloseHandle(token);
    return error;
}

os_error owner_find(struct owner_name *name) {
    union user user = {0};
    char *text = NULL;
    os_error error = find_user(&user);
    if (!error) error = error_of_call(ConvertSidToStringSidA(user.token.User.Sid, &text));
    snprintf(name->text, sizeof name->text, "%s", text ? text : "");
    LocalFree(text);
    return error;
}

/* The owner is named, as what an administrator makes would belong to the group. */
os_error owner_only(bool is_folder, SECURITY_ATTRIBUTES *security) {
    struct owner_name name;
    char rights[2 * sizeof name.text + 32];
    *security = (SECURITY_ATTRIBUTES){.nLength = sizeof *security};
    os_error error = owner_find(&name);
    if (error) return error;
    snprintf(rights, sizeof rights, "O:%sD:P(A;%s;GA;;;%s)", name.text, is_folder ? "OICI" : "", name.text);
    return error_of_call(ConvertStringSecurityDescriptorToSecurityDescriptorA(
        rights, SDDL_REVISION_1, &security->lpSecurityDescriptor, NULL));
}

bool owner_has(HANDLE object) {
    union user user = {0};
    PSID owner;
    PSECURITY_DESCRIPTOR descriptor;
    if (find_user(&user) || GetSecurityInfo(object, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner,
                                            NULL, NULL, NULL, &descriptor))
        return false;
    bool is_ours = owner && EqualSid(owner, user.token.User.Sid);
    LocalFree(descriptor);
    return is_ours;
}
