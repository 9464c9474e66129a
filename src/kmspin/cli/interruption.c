#include "cli/interruption.h"

#include <signal.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "base/util.h"

static atomic_int first_ds; /* in tenths of a second, as every CPU can store an int at once */

/* timeout(1) signals both its child and its process group, so two signals may come together. */
static void on_signal(int number) {
    int now_ds = 1 + (int)(clock_now_ns() / (NS_PER_S / 10) % 1'000'000'000);
    if (!first_ds)
        first_ds = now_ds;
    if (now_ds - first_ds > 10) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

void interruption_catch(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(numbers[i],
                      &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
    signal(SIGPIPE, SIG_IGN); /* progress may go to an ssh session that has gone */
}

bool interruption_has_come(void) {
    return first_ds != 0;
}
