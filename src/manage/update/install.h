/* Installs an update for the next start. */
#pragma once

/* Reads a line and then an update from the standard input, and writes the answer to the standard
 * output. taking/handover.h is the other end, and describes both. */
void install_serve(void);

/* Removes the hidden files that an interrupted write has left. The caller holds the state's lock.
 */
void install_discard_unfinished(void);
