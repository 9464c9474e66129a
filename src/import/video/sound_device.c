#include "video/sound_device.h"

#include <glib.h>

#include "video/sound_track.h"

#define BUFFER_US 120'000

/* A display describes its speakers in the ELD control, which is empty or zero without one. */
static bool has_display(snd_pcm_t *pcm) {
    snd_pcm_info_t *info;
    snd_ctl_elem_value_t *eld;
    snd_ctl_t *control;
    snd_pcm_info_alloca(&info);
    snd_ctl_elem_value_alloca(&eld);
    char name[32];
    if (snd_pcm_info(pcm, info) < 0 ||
        !text_format(name, sizeof name, "hw:%d", snd_pcm_info_get_card(info)) ||
        snd_ctl_open(&control, name, 0) < 0)
        return false;
    snd_ctl_elem_value_set_interface(eld, SND_CTL_ELEM_IFACE_PCM);
    snd_ctl_elem_value_set_name(eld, "ELD");
    snd_ctl_elem_value_set_device(eld, snd_pcm_info_get_device(info));
    bool has = snd_ctl_elem_read(control, eld) >= 0 && snd_ctl_elem_value_get_byte(eld, 0) != 0;
    snd_ctl_close(control);
    return has;
}

/* Without the flag, opening a device that is in use would wait for it. */
static int open_named(const char *name, bool must_have_display, snd_pcm_t **pcm) {
    int code = snd_pcm_open(pcm, name, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
    if (code < 0)
        return code;
    code = must_have_display && !has_display(*pcm) ? -ENODEV : snd_pcm_nonblock(*pcm, 0);
    if (code >= 0)
        code = snd_pcm_set_params(*pcm, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED, 2,
                                  SOUND_RATE, 1, BUFFER_US);
    if (code < 0)
        snd_pcm_close(*pcm);
    return code;
}

/* A port that is busy is the port that the clip before this one used. */
static int open_hdmi(snd_pcm_t **pcm) {
    void **hints = NULL;
    int code = -ENODEV;
    snd_device_name_hint(-1, "pcm", &hints);
    for (void **hint = hints; hint && *hint && code < 0 && code != -EBUSY; hint++) {
        g_autofree char *name = snd_device_name_get_hint(*hint, "NAME");
        g_autofree char *converting = g_strdup_printf("plug:'%s'", name ? name : "");
        if (name && g_str_has_prefix(name, "hdmi:"))
            code = open_named(converting, true, pcm);
    }
    if (hints)
        snd_device_name_free_hint(hints);
    return code;
}

static void keep_quiet(const char *, int, const char *, int, const char *, ...) {
}

snd_pcm_t *sound_device_open(struct error *err) {
    snd_pcm_t *pcm = NULL;
    snd_lib_error_set_handler(keep_quiet);
    int code = open_hdmi(&pcm);
    if (code < 0 && code != -EBUSY)
        code = open_named("default", false, &pcm);
    if (code >= 0)
        return pcm;
    error_system(err, -code, "no sound device can be opened");
    text_append(err->text, sizeof err->text,
                "; check that the display has speakers, or set video.sound = off");
    return NULL;
}
