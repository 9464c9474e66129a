#include "setup/authorized_keys.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/typed.h"

#define KEYS_MAX_BYTES 65536
#define ADVICE "copy in the one line of a .pub file, such as id_ed25519.pub"

/* Every key's blob starts with the length of its type's name, which encodes as AAAA. */
static bool is_key(const char *line) {
    return (strstr(line, "ssh-") || strstr(line, "ecdsa-")) && strstr(line, " AAAA");
}

char *authorized_keys_read(const char *path, struct problems *problems) {
    struct error err;
    size_t size;
    char *text = file_read_text(path, KEYS_MAX_BYTES, &size, &err);
    if (!text) {
        problems_add(problems, ABOUT(PROBLEM_UNREADABLE_SETTINGS, path), "%s", err.text);
        return NULL;
    }
    char *unread = typed_plain_text(text, size), *keys = alloc_zeroed(size + 2, 1);
    int problems_before = problems->count;
    if (!unread)
        problems_add(problems, (struct problem_subject){PROBLEM_UNREADABLE_SETTINGS, path, 1},
                     NOT_PLAIN_TEXT);
    else if (strstr(unread, "PRIVATE KEY") || strstr(unread, "PuTTY-User-Key-File"))
        problems_add(problems, ABOUT(PROBLEM_SETTING, path),
                     "this is a private key, which must stay secret; " ADVICE);
    bool is_readable = unread && problems->count == problems_before;

    for (int number = 1; is_readable && *unread; number++) {
        const char *line = typed_next_line(&unread);
        if (line[0] == '\0' || line[0] == '#')
            continue;
        if (is_key(line))
            text_append(keys, size + 2, "%s\n", line);
        else if (problems->count == problems_before)
            problems_add(problems, (struct problem_subject){PROBLEM_SETTING, path, number},
                         "this is not a public key; " ADVICE);
    }
    free(text);
    if (keys[0])
        return keys;
    if (problems->count == problems_before)
        problems_add(problems, ABOUT(PROBLEM_SETTING, path), "there is no key in it; " ADVICE);
    free(keys);
    return NULL;
}
