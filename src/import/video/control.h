/* This end of the socket to kmspin. */
#pragma once

#include "flat/clip.h"

bool control_read_order(struct clip_order *order, struct error *err);

/* Returns false once kmspin has gone. */
bool control_send(const struct clip_news *news);

void control_report_failure(const struct error *err);
