#include "clips/conversions.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "loader/cache.h"

/* A sign plays a clip thousands of times, so a third of a core is worth saving. */
#define COSTLY_PERCENT 33
/* Of all the cores. The rest is for the show, and for the decoder's worst moments. */
#define TOO_COSTLY_PERCENT 50
#define LISTEN_EVERY_NS (NS_PER_S / 2)
/* The helper has the lowest priority, so a busy board may leave it waiting for long. */
#define PATIENCE_NS (600 * NS_PER_S)
#define RETRY_NS (600 * NS_PER_S)

static bool is_costly(const struct conversions *conversions, const struct asset *asset) {
    return conversions->config.is_on && asset_is_clip(asset) &&
           asset->picture.traits.clip.load_percent >= COSTLY_PERCENT;
}

static bool is_too_costly(const struct clip_order *order) {
    return order->traits.load_percent > TOO_COSTLY_PERCENT * sysconf(_SC_NPROCESSORS_ONLN);
}

/* The key leaves out kmspin's version and the file's name, so that neither an upgrade nor a new
 * name converts anything again. */
void conversions_make_order(const struct conversions *conversions,
                            const struct import_request *request, const struct asset *asset,
                            struct clip_order *order) {
    const struct picture *picture = &asset->picture;
    bool is_full = picture->traits.placing != PLACING_SHOWROOM;
    memset(order, 0, sizeof *order);
    order->traits = picture->traits.clip;
    order->width_px = picture->width_px;
    order->height_px = picture->height_px;
    order->screen_turns = is_full ? conversions->config.screen.quarter_turns : 0;
    text_format(order->subject, sizeof order->subject, "%s", request->subject);
    text_format(order->root, sizeof order->root, "%s", request->root);
    const int64_t facts[] = {CLIP_COPY_VERSION,   order->width_px,   order->height_px,
                             order->screen_turns, order->traits.fit, order->traits.backing};
    uint64_t key = hash_bytes(HASH_START, facts, sizeof facts);
    struct flat_source source;
    for (size_t at = 0; flat_next_source(asset->file.sources, &at, &source);) {
        if (!path_is_within(request->subject, source.path) || !source.digest.size)
            continue;
        const char *in_zip = request->subject + strlen(source.path);
        key = hash_text(hash_bytes(key, &source.digest, sizeof source.digest), in_zip);
        order->source_bytes = source.digest.size;
    }
    if (is_costly(conversions, asset) && order->source_bytes)
        cache_path(key, CLIP_COPY_ENDING, order->copy);
}

static bool is_complete(const char *copy) {
    int fd = file_open_regular(copy, &(struct stat){0}, &(struct error){0});
    bool is = fd >= 0 && clip_copy_is_complete(fd);
    file_close(&fd);
    return is;
}

static struct conversion *find(const struct conversions *conversions, const char *copy) {
    struct conversion *conversion = conversions->first;
    while (conversion && strcmp(conversion->order.copy, copy) != 0)
        conversion = conversion->next;
    return conversion;
}

bool conversions_hold_up(struct conversions *conversions, const struct clip_order *order) {
    if (!order->copy[0] || !is_too_costly(order))
        return false;
    const struct conversion *conversion = find(conversions, order->copy);
    if (conversion)
        return !conversion->has_failed;
    bool is_missing = !is_complete(order->copy);
    if (is_missing) /* the cache may have been deleted */
        conversions->seen_version = UINT64_MAX;
    return is_missing;
}

/* ---- The list ---- */

static void drop(struct conversions *conversions, struct conversion *conversion) {
    struct conversion **link = &conversions->first;
    while (*link != conversion)
        link = &(*link)->next;
    *link = conversion->next;
    if (conversions->running == conversion) {
        process_stop(&conversions->process);
        conversions->running = NULL;
    }
    library_release(conversions->library, conversion->entry);
    free(conversion);
    conversions->version++;
}

void conversions_clear(struct conversions *conversions) {
    while (conversions->first)
        drop(conversions, conversions->first);
    conversions->seen_version = UINT64_MAX;
}

bool conversions_configure(struct conversions *conversions, struct conversion_config config) {
    const struct viewport *before = &conversions->config.screen, *screen = &config.screen;
    bool has_changed =
        config.is_on != conversions->config.is_on || screen->width_px != before->width_px ||
        screen->height_px != before->height_px || screen->quarter_turns != before->quarter_turns;
    if (has_changed || config.requests_version != conversions->config.requests_version) {
        conversions_clear(conversions);
        conversions->version++;
        conversions->awaits_show = true;
    }
    conversions->awaits_show &= config.has_old_requests;
    conversions->config = config;
    return has_changed;
}

void conversions_retry(struct conversions *conversions) {
    for (struct conversion *own = conversions->first; own; own = own->next)
        own->retry_ns = own->retry_ns == NEVER_NS ? NEVER_NS : 0;
    conversions->wake_ns = 0;
}

void conversions_discard(struct conversions *conversions, const char *copy) {
    unlink(copy);
    conversions->seen_version = UINT64_MAX;
}

/* Its file may have changed or gone, or the show may want it in another size. */
static bool is_obsolete(const struct conversions *conversions, const struct conversion *conversion,
                        struct file_test test) {
    const struct library_entry *entry = conversion->entry;
    if (!is_costly(conversions, entry->asset) || entry->has_failed)
        return true;
    struct clip_order order;
    conversions_make_order(conversions, entry->request, entry->asset, &order);
    if (strcmp(order.copy, conversion->order.copy) != 0)
        return true;
    if (entry_is_shared(entry))
        return false;
    for (const struct conversion *later = conversion->next; later; later = later->next)
        if (strcmp(later->order.subject, order.subject) == 0)
            return true;
    return !test.is_wanted(test.context, order.subject);
}

static void notice_clips(struct conversions *conversions) {
    struct conversion **end = &conversions->first;
    while (*end)
        end = &(*end)->next;
    for (const struct library_entry *entry = NULL;
         (entry = library_next(conversions->library, entry));) {
        if (!is_costly(conversions, entry->asset) || entry->has_failed)
            continue;
        struct clip_order order;
        conversions_make_order(conversions, entry->request, entry->asset, &order);
        if (!order.copy[0] || find(conversions, order.copy) || is_complete(order.copy))
            continue;
        *end = alloc_zeroed(1, sizeof **end);
        **end = (struct conversion){library_acquire(conversions->library, entry->request), order,
                                    .is_too_costly = is_too_costly(&order)};
        end = &(*end)->next;
        conversions->version++;
    }
}

/* ---- The helper ---- */

static void fail(struct conversions *conversions, struct conversion *conversion, int64_t now_ns) {
    process_stop(&conversions->process);
    conversions->running = NULL;
    conversion->has_failed = true;
    conversion->retry_ns = error_is_temporary(&conversion->error) ? now_ns + RETRY_NS : NEVER_NS;
    conversions->version++;
}

/* A clip that is held up goes first. A retry keeps has_failed, so that its clip plays meanwhile. */
static void start_next(struct conversions *conversions, int64_t now_ns) {
    struct conversion *best = NULL;
    for (struct conversion *own = conversions->first; own; own = own->next)
        if (now_ns >= own->retry_ns && (!best || own->is_too_costly > best->is_too_costly))
            best = own;
    if (!best)
        return;
    log_info("%s: converting it once, as it takes %d%% of a core to play", best->order.subject,
             best->order.traits.load_percent);
    conversions->running = best;
    conversions->version += best->has_failed;
    conversions->heard_ns = now_ns;
    file_make_folders_for(best->order.copy);
    if (!process_start(&conversions->process, "convert", &best->order, -1, &best->error))
        fail(conversions, best, now_ns);
}

static void listen_to_helper(struct conversions *conversions, int64_t now_ns) {
    struct conversion *running = conversions->running;
    struct clip_news news;
    enum process_event event;
    while ((event = process_read(&conversions->process, &news, &running->error)) == PROCESS_NEWS) {
        int64_t length_ns = running->order.traits.length_ns;
        running->percent = (int)(CLAMP_TO(news.end_ns, 0, length_ns) * 100 / length_ns);
        conversions->heard_ns = now_ns;
    }
    if (event == PROCESS_DONE) {
        log_info("%s: converted", running->order.subject);
        drop(conversions, running);
    } else if (event != PROCESS_QUIET) {
        fail(conversions, running, now_ns);
    } else if (now_ns - conversions->heard_ns > PATIENCE_NS) {
        error_temporary(&running->error, "it makes no progress");
        fail(conversions, running, now_ns);
    }
}

void conversions_run(struct conversions *conversions, struct file_test test, int64_t now_ns) {
    bool has_news = conversions->seen_version != library_version(conversions->library);
    if (conversions->awaits_show ||
        (!has_news && (!conversions->first || now_ns < conversions->wake_ns)))
        return;
    conversions->seen_version = library_version(conversions->library);
    if (has_news)
        notice_clips(conversions);
    for (struct conversion *own = conversions->first, *next; own; own = next) {
        next = own->next;
        if (!is_obsolete(conversions, own, test))
            continue;
        drop(conversions, own);
        conversions->seen_version = UINT64_MAX; /* the same clip may be there under a new name */
    }
    if (conversions->running)
        listen_to_helper(conversions, now_ns);
    if (!conversions->running)
        start_next(conversions, now_ns);
    conversions->wake_ns = conversions->running ? now_ns + LISTEN_EVERY_NS : NEVER_NS;
    for (const struct conversion *own = conversions->first; !conversions->running && own;
         own = own->next)
        conversions->wake_ns = MIN_OF(conversions->wake_ns, own->retry_ns);
}

int64_t conversions_wake_ns(const struct conversions *conversions) {
    return conversions->awaits_show                  ? NEVER_NS
           : conversions->seen_version == UINT64_MAX ? 0
           : conversions->first                      ? conversions->wake_ns
                                                     : NEVER_NS;
}
