/* Opening a file that must lie within a folder. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "unit.h"

/* Whether a file that is replaced just after it is opened counts as within the subfolder. A path
 * through /proc opens the old file, just as losing such a race would. */
static bool opens_once_replaced(const char *name, const char *subfolder, struct error *err) {
    char top[] = "/tmp/kmspin-test-XXXXXX", path[PATH_MAX], root[PATH_MAX], old[32];
    assert_non_null(mkdtemp(top));
    text_format(root, sizeof root, "%s/%s", top, subfolder);
    text_format(path, sizeof path, "%s/%s", top, name);
    assert_int_equal(mkdir(root, 0700), 0);
    assert_true(file_replace(path, "old", 3, 0600, err));
    int old_fd = open(path, O_RDONLY | O_CLOEXEC);
    assert_true(old_fd >= 0 && file_replace(path, "newer", 5, 0600, err));

    struct stat info;
    text_format(old, sizeof old, "/proc/self/fd/%d", old_fd);
    int fd = file_open_within(old, root, &info, err);
    bool is_open = fd >= 0;
    file_close(&fd);
    file_close(&old_fd);
    assert_true(unlink(path) == 0 && rmdir(root) == 0 && rmdir(top) == 0);
    assert_int_equal(info.st_size, 3);
    return is_open;
}

TEST(a_file_that_is_replaced_as_it_is_opened_is_still_read) {
    struct error err = {0};
    assert_true(opens_once_replaced("content/photo.jpg", "content", &err));
}

TEST(a_replaced_file_outside_the_folder_is_still_refused) {
    struct error err = {0};
    assert_false(opens_once_replaced("content-notes.txt", "content", &err));
    assert_contains(err.text, OUTSIDE_CONTENT);
}
