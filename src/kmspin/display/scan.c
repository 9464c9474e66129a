/* Probe, choose a card, plan, and bring the outputs in line with the plan. */
#include <errno.h>
#include <string.h>

#include "display/state.h"
#include "kms/search.h"

void scan_again_at(struct display *display, int64_t time_ns) {
    display->scan_ns = MIN_OF(display->scan_ns, time_ns);
}

void scan_set_trouble(struct display *display, const struct error *trouble) {
    if (strcmp(trouble->text, display->trouble.text) != 0)
        log_limited(&display->trouble_log, clock_now_ns(), LEVEL_WARNING, "%s", trouble->text);
    display->trouble = *trouble;
}

void scan_count_recovery(struct display *display, const char *cause) {
    display->recoveries++;
    error_set(&display->last_recovery, "%s", cause);
}

void scan_close_gpu(struct display *display) {
    if (!display->gpu)
        return;
    for (int i = 0; i < display->output_count; i++) {
        swapchain_drop_surface(&display->outputs[i]->chain);
        display->outputs[i]->is_stale = true;
    }
    display->painter.forget_gpu(display->painter.context);
    gpu_destroy(display->gpu);
    display->gpu = NULL;
}

void scan_announce_card(struct display *display, int fd) {
    if (display->painter.card_changed)
        display->painter.card_changed(display->painter.context, fd);
}

void scan_close_card(struct display *display, bool restore) {
    if (!display->card)
        return;
    /* Before our framebuffers go, or the display would blank in between. */
    if (restore)
        kms_restore(display->card);
    scan_close_gpu(display);
    while (display->output_count > 0)
        output_destroy(display->outputs[--display->output_count]);
    display->plan.count = 0;
    scan_announce_card(display, -1);
    kms_card_close(display->card);
    display->card = NULL;
}

void scan_adopt_card(struct display *display, struct kms_card *card) {
    scan_close_card(display, true);
    display->card = card;
    display->own_gpu_only = false;
    display->gpu_retry_ns = display->gpu_backoff_ns = 0;
    log_debug("using %s (%s, %s modesetting)", card->path, card->found.driver,
              card->found.is_atomic ? "atomic" : "legacy");
    scan_announce_card(display, card->fd);
}

static void refresh_own_card(struct display *display) {
    struct error err;
    if (!kms_card_probe(display->card, &err))
        scan_count_recovery(display, err.text);
    else if (!kms_card_is_master(display->card))
        scan_count_recovery(display, "another program took the card");
    else
        return;
    scan_close_card(display, false);
}

/* Returns with why filled in if something stands in the way of a better card. */
static void look_for_better_card(struct display *display, struct error *why) {
    const struct display_wish *wish = &display->wish;
    struct kms_search search;
    kms_search_cards(wish, display->card, &search);
    *why = search.trouble;
    struct kms_card *best = search.best >= 0 ? search.cards[search.best] : NULL;
    if (best && (!display->card ||
                 kms_rank_card(&best->found, wish) > kms_rank_card(&display->card->found, wish))) {
        if (kms_card_is_master(best)) {
            search.cards[search.best] = NULL;
            scan_adopt_card(display, best);
        } else {
            /* Only a fresh open makes an unprivileged process master, so it is not kept. */
            error_set(why,
                      "another program owns the display on %s; stop the desktop, the boot splash "
                      "or the other kmspin, or switch to a text console",
                      best->path);
            search.worth_retrying = true;
        }
    }
    kms_search_end(&search);
    bool settled = display->card && kms_rank_card(&display->card->found, wish) == RANK_CONNECTED;
    /* Soon at first: udev gives a new card its group a moment after the kernel announces it. */
    int64_t now_ns = clock_now_ns(), pause_ns = (now_ns - display->last_news_ns) / 2;
    if (search.worth_retrying && !settled)
        scan_again_at(display, now_ns + CLAMP_TO(pause_ns, RETRY_NS / 20, RETRY_NS));
}

static void explain_no_display(const struct display *display, struct error *why) {
    const struct kms_snapshot *found = &display->card->found;
    const char *named = display->wish.connector;
    error_set(why, "no display on %s%s%s", named, named[0] ? " of " : "", display->card->path);
    for (int i = 0; i < found->connector_count; i++)
        text_append(why->text, sizeof why->text, "; %s: %s", found->connectors[i].name,
                    kms_plan_why_unused(&found->connectors[i], &display->wish));
}

static void announce(struct display *display, const struct kms_route *route,
                     const struct kms_route *before) {
    int64_t now_ns = clock_now_ns();
    char name[MODE_NAME_SIZE];
    mode_name(&route->mode, name);
    if (!before || !mode_equal(&before->mode, &route->mode))
        log_limited(&display->mode_log, now_ns, LEVEL_INFO, "%s: %s (%s)", route->name, name,
                    route->why);
    if (!route->wish_refused || (before && before->wish_refused))
        return;
    const struct mode_wish *wish = &route->wish.mode;
    char offered[1024], rate[16] = "";
    mode_list(kms_find_connector(&display->card->found, route->connector_id), offered,
              sizeof offered);
    if (wish->refresh_hz > 0)
        text_format(rate, sizeof rate, "@%g", wish->refresh_hz);
    log_limited(&display->wish_log, now_ns, LEVEL_WARNING,
                "%s does not offer %dx%d%s, so it gets %s; it offers %s", route->name,
                wish->width_px, wish->height_px, rate, name, offered);
}

static struct output *take_output(struct display *display, uint32_t connector_id) {
    for (int i = 0; i < display->output_count; i++) {
        struct output *output = display->outputs[i];
        if (output && output->route.connector_id == connector_id) {
            display->outputs[i] = NULL;
            return output;
        }
    }
    return NULL;
}

static void update_output(struct display *display, struct output *output,
                          const struct kms_route *route) {
    const struct kms_connector *connector =
        kms_find_connector(&display->card->found, route->connector_id);
    output_follow(output, route);
    if (connector->link_is_bad && output_is_lit(output))
        scan_count_recovery(display, "the link to a display failed");
    if (connector->link_is_bad || (output_is_lit(output) && connector->crtc_id != route->crtc_id))
        output_reset(output);
}

static void apply_plan(struct display *display, const struct kms_plan *plan) {
    struct error err;
    if (!kms_clear_for_plan(display->card, plan, &err)) {
        log_limited(&display->fault_log, clock_now_ns(), LEVEL_WARNING, "%s", err.text);
        scan_again_at(display, clock_now_ns() + RETRY_NS);
    }
    struct output *outputs[KMS_ROUTES_MAX] = {0};
    for (int i = 0; i < plan->count; i++) {
        const struct kms_route *route = &plan->routes[i];
        outputs[i] = take_output(display, route->connector_id);
        announce(display, route, outputs[i] ? &outputs[i]->route : NULL);
        if (outputs[i])
            update_output(display, outputs[i], route);
        else
            outputs[i] = output_create(display->card, route);
        output_set_adapting(outputs[i], display->wish.quality == QUALITY_WISH_AUTO);
    }
    for (int i = 0; i < display->output_count; i++)
        output_destroy(display->outputs[i]);
    memcpy((void *)display->outputs, (void *)outputs, sizeof outputs);
    display->output_count = plan->count;
    display->plan = *plan;
}

void scan_run(struct display *display) {
    display->scan_ns = NEVER_NS;
    display->last_scan_ns = clock_now_ns();
    if (display->card)
        refresh_own_card(display);
    struct error why = {0};
    if (!display->card || kms_rank_card(&display->card->found, &display->wish) != RANK_CONNECTED)
        look_for_better_card(display, &why);
    if (!display->card) {
        scan_set_trouble(display, &why);
        return;
    }

    struct kms_plan plan = {0};
    if (display->is_on)
        kms_plan_make(&display->card->found, &display->wish, &display->plan, &plan);
    bool had_outputs = display->output_count > 0;
    apply_plan(display, &plan);
    if (plan.count == 0 && display->is_on) {
        if (!why.text[0])
            explain_no_display(display, &why);
        scan_set_trouble(display, &why);
    } else if (!had_outputs && !display->gpu_retry_ns) {
        display->trouble.text[0] = '\0';
    }
}
