/* Lets an upload carry on after its connection is lost. The client names the upload with
 * ?upload=TOKEN, asks how much has arrived, and sends the rest with &offset=N. */
#pragma once

#include "remote/request.h"

/* In place of upload_begin_file(), which it calls for a new upload. */
void resume_begin(struct request *request, int64_t bytes);
/* Call it when any request ends, before upload_end(). It takes over an upload that was cut off. */
void resume_end(struct request *request);

/* Removes the uploads that nobody has come back for by this time. */
void resume_expire(int64_t now_ns);

request_handler resume_get, resume_cancel;
