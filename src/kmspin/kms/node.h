/* System calls on device nodes. The unit tests replace only this file and libdrm. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KMS_DEVICES_MAX 16
#define KMS_PATH_SIZE 64

/* Every /dev/dri/card*, whether or not it can drive a display. */
int kms_node_list(char paths[KMS_DEVICES_MAX][KMS_PATH_SIZE]);

/* As open(): -1 and errno on failure. */
int kms_node_open(const char *path);
void kms_node_close(int fd);

/* mmap(), for writing. NULL on failure. */
void *kms_node_map(int fd, uint64_t offset, size_t size);

/* ioctl(), for the nodes that libdrm does not cover. */
bool kms_node_control(int fd, unsigned request, void *argument);

/* Whether path leads to the graphics device that fd has open. */
bool kms_node_is(int fd, const char *path);
