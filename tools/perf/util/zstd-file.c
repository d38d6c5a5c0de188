// SPDX-License-Identifier: GPL-2.0
/* Files compressed with zstd, as kernel modules may be. */
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/types.h>
#include "zstd-file.h"

#define CHUNK_SIZE	16384

/* Returns what ZSTD_decompressStream() does: 0 at the end of a frame. */
static ssize_t decompress_chunk(ZSTD_DStream *stream, const void *chunk, size_t size, int output_fd)
{
	ZSTD_inBuffer in = { .src = chunk, .size = size };
	char bytes[CHUNK_SIZE];
	ZSTD_outBuffer out;
	size_t wanted;

	do {
		out = (ZSTD_outBuffer) { .dst = bytes, .size = sizeof(bytes) };
		wanted = ZSTD_decompressStream(stream, &out, &in);
		if (ZSTD_isError(wanted) || writen(output_fd, bytes, out.pos) < 0)
			return -1;
	} while (in.pos < in.size || (wanted && out.pos == out.size));
	return wanted;
}

int zstd_decompress_to_file(const char *input, int output_fd)
{
	int fd = open(input, O_RDONLY | O_CLOEXEC);
	ZSTD_DStream *stream;
	char chunk[CHUNK_SIZE];
	ssize_t size = -1, wanted = 1;

	if (fd < 0)
		return -1;

	stream = ZSTD_createDStream();
	while (stream && wanted >= 0 && (size = read(fd, chunk, sizeof(chunk))) > 0)
		wanted = decompress_chunk(stream, chunk, size, output_fd);

	ZSTD_freeDStream(stream);
	close(fd);
	return size || wanted ? -1 : 0;
}

bool zstd_is_compressed(const char *input)
{
	int fd = open(input, O_RDONLY | O_CLOEXEC);
	bool is_compressed;
	__le32 magic;

	if (fd < 0)
		return false;

	is_compressed = read(fd, &magic, sizeof(magic)) == sizeof(magic) &&
			le32_to_cpu(magic) == ZSTD_MAGICNUMBER;
	close(fd);
	return is_compressed;
}
