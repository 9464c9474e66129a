/* kmspin-remote: the page and its API. It never touches the display, and leaves all decoding to the
 * helper. */
#include <curl/curl.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "base/advice.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/image.h"
#include "base/log.h"
#include "content/settings_names.h"
#include "control/client.h"
#include "remote/access.h"
#include "remote/address.h"
#include "remote/certificate.h"
#include "remote/content.h"
#include "remote/copier.h"
#include "remote/heartbeat.h"
#include "remote/link/follower.h"
#include "remote/listing.h"
#include "remote/pictures/thumbnails.h"
#include "remote/redirect.h"
#include "remote/resume.h"
#include "remote/server.h"
#include "remote/upload.h"
#include "store/confine.h"
#include "store/opening.h"

#define EXIT_BAD_USAGE 2
#define OPEN_FILES_WANTED 65536
#define ADDRESS_SHOWN_S 60
#define ADDRESS_AWAITED_NS (600 * NS_PER_S)
#define ADDRESS_LOOK_NS NS_PER_S
#define IDLE_LOOK_NS (600 * NS_PER_S)
#define PLAYER_PATIENCE_S 4 /* so that the page soon says that the player has frozen */

static struct remote remote;
static const char *place, *redirect_place;

static bool read_arguments(int argc, char **argv) {
    gboolean wants_version = FALSE;
    const GOptionEntry options[] = {
        {"setup", 0, 0, G_OPTION_ARG_FILENAME, (void *)&remote.store.setup,
         "The file with the password (" KMSPIN_SYSCONFDIR "/kmspin-remote.conf)", "FILE"},
        {"content", 0, 0, G_OPTION_ARG_FILENAME, (void *)&remote.store.content,
         "What kmspin shows (/srv/kmspin)", "FOLDER"},
        {"settings", 0, 0, G_OPTION_ARG_FILENAME, (void *)&remote.store.settings,
         "The main settings (with --content, kmspin.conf in that folder)", "FILE"},
        {"state", 0, 0, G_OPTION_ARG_FILENAME, (void *)&remote.state,
         "For its key and its thumbnails (/var/lib/kmspin/remote)", "FOLDER"},
        {"deliveries", 0, 0, G_OPTION_ARG_FILENAME, (void *)&remote.store.folder,
         "Keep and change versions here, and never change the content itself", "FOLDER"},
        {"listen", 0, 0, G_OPTION_ARG_FILENAME, (void *)&place, "Where to serve HTTPS (:443)",
         "ADDRESS:PORT"},
        {"redirect", 0, 0, G_OPTION_ARG_FILENAME, (void *)&redirect_place,
         "Where to send plain HTTP on to the page (without --listen, :80)", "ADDRESS:PORT"},
        {"version", 0, 0, G_OPTION_ARG_NONE, &wants_version, "Print the version", NULL},
        {0}};
    g_autoptr(GOptionContext) context =
        g_option_context_new("- a page for changing what kmspin shows");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &failure) || argc > 1) {
        log_error("%s; see 'kmspin-remote --help'",
                  failure ? failure->message : "it takes only options");
        return false;
    }
    if (wants_version) {
        g_print("kmspin-remote " KMSPIN_VERSION "\n");
        exit(0);
    }
    if (!place && !redirect_place)
        redirect_place = ":80";
    place = place ? place : ":443";
    static char system_settings[PATH_MAX];
    settings_name_find(KMSPIN_SYSCONFDIR "/kmspin", system_settings);
    if (!remote.store.content && !remote.store.settings)
        remote.store.settings = system_settings;
    remote.store.content = remote.store.content ? remote.store.content : "/srv/kmspin";
    remote.store.setup =
        remote.store.setup ? remote.store.setup : KMSPIN_SYSCONFDIR "/kmspin-remote.conf";
    remote.state = remote.state ? remote.state : "/var/lib/kmspin/remote";
    return true;
}

static bool read_setup(void) {
    struct problems problems = {0};
    setup_load(remote.store.setup, &remote.setup, &problems);
    log_problems(&problems);
    problems_clear(&problems);
    if (!remote.setup.password[0])
        log_error(
            "nothing listens until there is a password; write one of at least %d characters, as "
            "\"password =\" under [remote], in %s",
            PASSWORD_MIN_CHARACTERS,
            g_getenv("CREDENTIALS_DIRECTORY") ? KMSPIN_SYSCONFDIR "/kmspin-remote.conf"
                                              : remote.store.setup);
    return remote.setup.password[0];
}

static bool is_on_same_mount(const char *one, const char *other) {
    struct statx a = {0}, b = {0};
    statx(AT_FDCWD, one, 0, STATX_MNT_ID, &a);
    statx(AT_FDCWD, other, 0, STATX_MNT_ID, &b);
    return a.stx_mnt_id == b.stx_mnt_id && a.stx_dev_major == b.stx_dev_major &&
           a.stx_dev_minor == b.stx_dev_minor;
}

/* A deletion has to be one rename, which cannot cross from one mount to another. In the service's
 * sandbox, the content and the state are always two mounts. */
static void place_history(struct store *store) {
    static char hidden[PATH_MAX], other_trash[PATH_MAX];
    char top_settings[PATH_MAX];
    text_format(hidden, sizeof hidden, "%s/" HIDDEN_PREFIX "history", store->content);
    text_format(other_trash, sizeof other_trash, "%s/trash", remote.state);
    bool is_hidden =
        g_file_test(hidden, G_FILE_TEST_IS_DIR) || !is_on_same_mount(store->content, remote.state);
    store->folder = is_hidden ? hidden : remote.state;
    store->other_trash = is_hidden ? other_trash : NULL;
    if (store->settings && settings_name_find(store->content, top_settings) &&
        file_is_same(store->settings, top_settings))
        store->settings = NULL;
}

static bool prepare_folders(struct error *err) {
    struct store *store = &remote.store;
    store->is_in_place = !store->folder;
    if (!durable_make_folder(remote.state, err) || !durable_make_folder(content_disk(&remote), err))
        return false;
    if (file_is_within(remote.state, store->content))
        return error_set(err, "--state holds a key, so name a folder outside the content");
    if (store->is_in_place)
        place_history(store);
    upload_remove_leftovers(&remote);
    if ((!store->is_in_place && !history_linked_version(store)) || image_has(IMAGE_TRIAL_MARK))
        return true;
    /* Opening the history finishes any change that a power cut interrupted. If that fails, the page
     * is still served for reading. */
    g_autoptr(history_handle) history = history_open(store, err);
    if (!history)
        log_error("%s", err->text);
    return true;
}

/* The download of a backup keeps every file open. */
static void allow_many_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    limit.rlim_cur = MAX_OF(limit.rlim_cur, MIN_OF(limit.rlim_max, OPEN_FILES_WANTED));
    setrlimit(RLIMIT_NOFILE, &limit);
}

/* Shows the address once for each boot. The mark survives a restart of the service, as systemd
 * keeps the runtime folder. Returns whether the address has been shown. */
static bool show_address(int socket_fd) {
    const char *runtime = g_getenv("RUNTIME_DIRECTORY");
    g_autofree char *mark = runtime ? g_build_filename(runtime, "address-shown", NULL) : NULL;
    if (mark && g_file_test(mark, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *link = address_link(socket_fd);
    g_autofree char *by_name = g_strdup_printf("https://%s.local or ", g_get_host_name());
    if (!link ||
        !control_show("link", "address", ADDRESS_SHOWN_S, "To change the pictures, open %s%s",
                      system_is_image() ? by_name : "", link))
        return false;
    if (mark)
        g_file_set_contents(mark, "", 0, NULL);
    return true;
}

static void run_until_stopped(int socket_fd, const sigset_t *stops) {
    struct heartbeat heartbeat = {0};
    int64_t address_until_ns = clock_now_ns() + ADDRESS_AWAITED_NS;
    struct timespec pause;
    do {
        if (clock_now_ns() < address_until_ns && show_address(socket_fd))
            address_until_ns = 0;
        resume_expire(clock_now_ns());
        heartbeat_run(&heartbeat, &remote, clock_now_ns());
        int64_t wake_ns = heartbeat.due_ns ? heartbeat.due_ns : clock_now_ns() + IDLE_LOOK_NS;
        pause = clock_timeout(clock_now_ns() < address_until_ns ? clock_now_ns() + ADDRESS_LOOK_NS
                                                                : wake_ns);
    } while (sigtimedwait(stops, NULL, &pause) < 0);
}

/* The page works without it, as another web server may have the port. */
static struct MHD_Daemon *start_redirect(int page_fd) {
    if (!redirect_place)
        return NULL;
    struct error err;
    int fd = address_listen(redirect_place, &err);
    if (fd < 0) {
        log_warn("--redirect: %s; the page's address has to start with https://", err.text);
        return NULL;
    }
    log_info("sending plain HTTP on from port %d", address_port(fd));
    return redirect_start(fd, page_fd);
}

static bool serve(struct error *err) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    g_autofree char *key_path = g_build_filename(remote.state, "key.pem", NULL);
    g_autofree char *pem = prepare_folders(err) ? certificate_load(key_path, err) : NULL;
    int socket_fd = pem ? address_listen(place, err) : -1;
    if (socket_fd < 0)
        return pem && error_prefix(err, "--listen");
    struct MHD_Daemon *redirect = start_redirect(socket_fd);
    prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0); /* the helper needs no low port */

    remote.access = access_create(remote.setup.password);
    remote.thumbnails = thumbnails_create(remote.state);
    inspect_hide_secrets(remote.store.setup, remote.store.content);
    confine_hide(key_path);
    remote.copier = copier_start(&remote.store);
    followers_start(&remote);
    struct MHD_Daemon *server = server_start(&remote, socket_fd, pem, err);
    if (server) {
        g_autofree char *link = address_link(socket_fd), *pin = certificate_pin(pem);
        log_info("its key is %s", pin);
        log_info("serving %s", link ? link : place);
        run_until_stopped(socket_fd, &stops);
        inspect_stop();
        MHD_stop_daemon(server);
    }
    followers_stop(&remote);
    if (redirect)
        MHD_stop_daemon(redirect);
    resume_expire(NEVER_NS);
    copier_stop(remote.copier);
    thumbnails_destroy(remote.thumbnails);
    listing_release(remote.last_listing);
    access_destroy(remote.access);
    return server;
}

int main(int argc, char **argv) {
    log_start(LEVEL_INFO);
    (void)setlocale(LC_CTYPE, "C.UTF-8"); /* for the names in a zip */
    (void)signal(SIGPIPE, SIG_IGN);
    if (!read_arguments(argc, argv) || !read_setup())
        return EXIT_BAD_USAGE;
    struct error err;
    allow_many_files();
    control_set_patience(PLAYER_PATIENCE_S);
    curl_global_init(CURL_GLOBAL_DEFAULT);
    bool ok = serve(&err);
    curl_global_cleanup();
    if (!ok)
        log_error("%s", err.text);
    return !ok;
}
