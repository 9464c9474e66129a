/* The handlers that routes.c calls. Each is in the file that its name starts with. */
#pragma once

#include "remote/change.h"

request_handler page_get;
request_handler screen_get_status, screen_get_screenshot, screen_next, screen_go_to, screen_switch;
request_handler file_list_get;
request_handler pictures_get_thumbnail, pictures_get_of_trash, pictures_get_of_version,
    pictures_get_preview, pictures_get_now;
request_handler files_get;
request_handler deletions_list;
request_handler settings_api_get;
request_handler shows_list, shows_get_week;
request_handler versions_list, versions_restore_backup, versions_get_storage;
request_handler export_get;
request_handler system_get_report, system_restart, system_begin_update, system_end_update;

change_handler files_put, files_make_folder;
change_handler caption_put;
change_handler order_put, order_patch;
change_handler move_post;
change_handler deletions_delete, deletions_undo, deletions_remove, deletions_remove_all;
change_handler settings_api_patch, settings_api_put_schedule;
change_handler versions_restore, versions_remove, versions_bring_back;
