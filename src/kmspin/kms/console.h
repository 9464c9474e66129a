/* The virtual terminal behind the picture. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* The kernel sends these when the user switches away and back. Block them before claiming. */
#define CONSOLE_LEAVE_SIGNAL SIGUSR1
#define CONSOLE_RETURN_SIGNAL SIGUSR2

/* Claims our own terminal or, as root, the terminal in front. Returns NULL if there is none to
 * claim, which is fine: the console cannot draw over a DRM master.
 *
 * With unattended set, the terminal also stops showing text and ignores its keyboard. That state
 * outlasts a kill -9, so it is only for a service, where the next kmspin or a getty takes the
 * terminal over. */
struct console *console_claim(bool unattended);
void console_release(struct console *console);

/* Like console_release(), but leaves the terminal silenced for the next kmspin. Both functions
 * accept NULL. */
void console_hand_over(struct console *console);

/* Answers CONSOLE_LEAVE_SIGNAL. Give up the graphics device first. */
void console_allow_leaving(struct console *console);

/* Answers CONSOLE_RETURN_SIGNAL. */
void console_confirm_return(struct console *console);
