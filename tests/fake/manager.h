/* A service manager with no watchdog, which notes what it is told. */
#pragma once

extern int fake_times_told_ready;
