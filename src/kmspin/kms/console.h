/* The virtual terminal behind the picture. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* The kernel sends these when the user switches away and back. Block them before claiming. */
#define CONSOLE_LEAVE_SIGNAL SIGUSR1
#define CONSOLE_RETURN_SIGNAL SIGUSR2

/* Claims our own terminal or, as root, the one in front. Returns NULL if there is none to claim,
 * which is fine: the console cannot draw over a DRM master.
 *
 * An unattended one also has its text and its keys silenced. That outlasts a kill -9, so it is only
 * for a service, where a successor or a getty takes the terminal over. */
struct console *console_claim(bool unattended);
void console_release(struct console *console);

/* In place of console_release(): leaves it silenced, for a successor. Both accept NULL. */
void console_hand_over(struct console *console);

/* Answers CONSOLE_LEAVE_SIGNAL, once the graphics device is given up, and CONSOLE_RETURN_SIGNAL. */
void console_allow_leaving(struct console *console);
void console_confirm_return(struct console *console);
