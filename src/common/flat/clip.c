#include "flat/clip.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

bool clip_copy_read_header(int fd, struct clip_copy_header *header) {
    return pread(fd, header, sizeof *header, 0) == sizeof *header &&
           header->version == CLIP_COPY_VERSION && !header->subject[sizeof header->subject - 1];
}

bool clip_copy_is_complete(int fd) {
    struct clip_copy_header header;
    return clip_copy_read_header(fd, &header) && header.is_complete;
}

bool clip_explain_end(int status, struct error *err) {
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (number == 0 || number == SIGKILL)
        return error_temporary(err, "its decoder stopped, as it does when memory runs out; if this "
                                    "keeps happening, export the clip again, smaller");
    return error_set(err, "its decoder %s; export the clip again as MP4 with H.264",
                     number == SIGALRM ? "hangs" : "crashes");
}
