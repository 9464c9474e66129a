#include "video/sound.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "video/sandbox.h"
#include "video/sound_device.h"
#include "video/sound_track.h"

#define PIECE (SOUND_RATE / 100)
/* A small error is corrected by one sample in each piece, which cannot be heard. A larger error is
 * corrected at once, and for the largest the decoder starts again at the right place. */
#define SMALL_ERROR (SOUND_RATE * 2 / 1000)
#define LARGE_ERROR (SOUND_RATE * 12 / 1000)
#define LARGEST_ERROR (SOUND_RATE * 2)

#define BUSY_PATIENCE_NS NS_PER_S /* while the clip before this one lets go of the device */
#define BUSY_RETRY_MS 10
#define RETRY_MS 2000

struct sound {
    const struct clip_order *order;
    int64_t zero_ns, cued_at_ns; /* the last cue, and when it came */
    snd_pcm_t *pcm;
    struct child decoder;
    int64_t next; /* the number of the decoder's next sample */
};

static void fall_silent(struct sound *sound) {
    if (sound->pcm) {
        snd_pcm_drop(sound->pcm);
        snd_pcm_close(sound->pcm);
    }
    sound->pcm = NULL;
    child_stop(&sound->decoder);
}

static bool start_decoder(struct sound *sound, struct error *err) {
    int64_t from_ns = clock_now_ns() - sound->zero_ns;
    from_ns = MAX_OF(from_ns, 0);
    sound->next = samples_in(from_ns);
    if (!child_start(&sound->decoder, sound_track_decode,
                     &(struct sound_job){sound->order, from_ns}, err))
        return false;
    if (!child_read(&sound->decoder, err, sizeof *err))
        return child_explain_end(&sound->decoder, err);
    return !err->text[0];
}

static bool take_samples(struct sound *sound, struct sample *samples, int64_t count,
                         struct error *err) {
    sound->next += count;
    return child_read(&sound->decoder, samples, (size_t)count * sizeof *samples) ||
           child_explain_end(&sound->decoder, err);
}

/* After an underrun the device is prepared again, and the next piece finds its place afresh. */
static bool write_samples(struct sound *sound, const struct sample *samples, int64_t count,
                          struct error *err) {
    int code = (int)snd_pcm_writei(sound->pcm, samples, (snd_pcm_uframes_t)count);
    return code >= 0 || (code = snd_pcm_recover(sound->pcm, code, 1)) >= 0 ||
           error_system(err, -code, "the sound device has failed");
}

/* Writes about one piece, and so waits for the device. */
static bool feed(struct sound *sound, struct error *err) {
    if ((!sound->decoder.pid && !start_decoder(sound, err)) ||
        (!sound->pcm && !(sound->pcm = sound_device_open(err))))
        return false;
    snd_pcm_sframes_t queued = 0;
    if (snd_pcm_delay(sound->pcm, &queued) < 0)
        queued = 0;
    int64_t late = samples_in(clock_now_ns() - sound->zero_ns) + queued - sound->next;
    struct sample samples[PIECE + 1] = {0};
    if (late > LARGEST_ERROR || (late < -LARGEST_ERROR && sound->next > 0)) {
        child_stop(&sound->decoder);
        return true;
    }
    if (late < -LARGE_ERROR)
        return write_samples(sound, samples, MIN_OF(-late, PIECE), err);
    if (late > LARGE_ERROR)
        return take_samples(sound, samples, MIN_OF(late, PIECE), err);
    if (!take_samples(sound, samples, PIECE, err))
        return false;
    samples[PIECE] = samples[PIECE - 1];
    return write_samples(sound, samples, PIECE + (late < -SMALL_ERROR) - (late > SMALL_ERROR), err);
}

/* Returns how long to wait before the next try. */
static int handle_failure(struct sound *sound, const struct error *err) {
    if (err->code == EBUSY && clock_now_ns() - sound->cued_at_ns < BUSY_PATIENCE_NS)
        return BUSY_RETRY_MS;
    fall_silent(sound);
    /* Each failure is told, because kmspin forgets its problems at a reload. */
    send(CLIP_SOUND_FD, err, sizeof *err, MSG_DONTWAIT);
    return RETRY_MS;
}

[[gnu::noreturn]] static void serve(struct sound *sound) {
    for (int wait_ms = -1;;) {
        while (poll(&(struct pollfd){CLIP_SOUND_FD, POLLIN, 0}, 1, wait_ms) > 0) {
            if (read(CLIP_SOUND_FD, &sound->zero_ns, sizeof sound->zero_ns) !=
                sizeof sound->zero_ns)
                sandbox_exit(0);
            sound->cued_at_ns = clock_now_ns();
            wait_ms = 0;
        }
        struct error err;
        if (sound->zero_ns == NEVER_NS)
            fall_silent(sound);
        wait_ms = sound->zero_ns == NEVER_NS ? -1
                  : feed(sound, &err)        ? 0
                                             : handle_failure(sound, &err);
    }
}

void sound_start(const struct clip_order *order) {
    if (fork() != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, CLIP_CONTROL_FD); /* so that kmspin sees the socket close with the player */
    close(CLIP_RING_FD);
    serve(&(struct sound){order, .zero_ns = NEVER_NS});
}
