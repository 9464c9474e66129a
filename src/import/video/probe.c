/* "kmspin-video probe": the facts of one clip after another, for the catalog. */
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "video/commands.h"
#include "video/reader.h"
#include "video/sandbox.h"

/* A clip in a zip may have to be unpacked to its end. */
#define PATIENCE_S 20
#define SLOWEST_BYTES_PER_S 2'000'000

struct question {
    const char *path, *root;
};

static void answer(const void *context, int fd) {
    const struct question *question = context;
    struct clip_answer answer = {0};
    struct vfs_file file;
    struct reader reader;
    if (vfs_open(question->path, question->root, &file, &answer.error)) {
        alarm((unsigned)(PATIENCE_S + file.size / SLOWEST_BYTES_PER_S));
        if (sandbox_enter(&answer.error)) {
            bool ok = reader_open(&reader, &file, &answer.error);
            answer.facts = ok ? reader.facts : answer.facts;
            answer.is_lasting = ok || !error_is_temporary(&answer.error);
        }
    }
    file_write_all(fd, &answer, sizeof answer);
}

int video_probe(const char *root) {
    g_autofree char *path = NULL;
    for (size_t size = 0; getdelim(&path, &size, '\0', stdin) > 0;) {
        struct clip_answer reply = {0};
        struct child child = {0};
        if (child_start(&child, answer, &(struct question){path, root}, &reply.error) &&
            !child_read(&child, &reply, sizeof reply)) {
            reply = (struct clip_answer){0};
            child_explain_end(&child, &reply.error);
        }
        child_stop(&child);
        if (!file_write_all(STDOUT_FILENO, &reply, sizeof reply))
            return 1;
    }
    return 0;
}
