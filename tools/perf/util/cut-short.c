// SPDX-License-Identifier: GPL-2.0
/* Reading what is left of a recording that has lost its end: a file, a directory or a pipe. */
#include <byteswap.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <linux/bitmap.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <perf/event.h>
#include "cut-short.h"
#include "data.h"
#include "debug.h"
#include "dso.h"
#include "header.h"
#include "machine.h"
#include "path.h"
#include "session.h"
#include "symbol.h"

/* The feature that says how far a record may unpack is lost.  perf's default is 516 KiB. */
#define UNPACKED_RECORD_SIZE	SZ_4M

#define LOST_SAMPLES	"Only the samples before the cut are reported."
#define LOST_FEATURES	"All samples are reported, but build IDs or event names may be lost."

/* A recording gets one message, however many of its files are cut. */
static bool allowed, happened, told;

void cut_short__allow(void)
{
	allowed = true;
	told = false;
}

bool cut_short__happened(void)
{
	return happened;
}

static bool regular_file_size(struct perf_data *data, u64 *size)
{
	struct stat st;

	if (fstat(perf_data__fd(data), &st) || !S_ISREG(st.st_mode))
		return false;

	*size = st.st_size;
	return true;
}

static void tell(const char *name, const char *loss)
{
	happened = true;
	if (!told)
		ui__warning("%s is cut short: copy or record it again.\n%s\n", name, loss);
	told = true;
}

static int nothing_is_left(struct perf_data *data)
{
	pr_err("%s is cut short before its first sample: copy or record it again.\n",
	       data->file.path);
	return -EINVAL;
}

int cut_short__check_start(struct perf_data *data)
{
	static const char magic[] = "PERFILE2";
	char start[sizeof(magic) - 1];
	ssize_t nr;
	u64 size;

	if (!regular_file_size(data, &size) || size >= sizeof(struct perf_file_header))
		return 0;

	nr = pread(perf_data__fd(data), start, sizeof(start), 0);
	return nr >= 0 && !memcmp(start, magic, nr) ? nothing_is_left(data) : 0;
}

static u64 host_u64(const struct perf_header *header, u64 value)
{
	return header->needs_swap ? bswap_64(value) : value;
}

/* The size of the record at @bytes, or 0 if it needs more than @left.  Part of a trace will do. */
static u64 whole_record_size(struct perf_header *header, const void *bytes, u64 left)
{
	struct perf_record_auxtrace record = {};
	u64 trace = 0;

	memcpy(&record, bytes, min_t(u64, left, sizeof(record)));
	if (header->needs_swap)
		perf_event_header__bswap(&record.header);

	if (record.header.type == PERF_RECORD_AUXTRACE)
		trace = host_u64(header, record.size);
	if (record.header.type == PERF_RECORD_COMPRESSED ||
	    record.header.type == PERF_RECORD_COMPRESSED2)
		header->env.comp_mmap_len = header->env.comp_mmap_len ?: UNPACKED_RECORD_SIZE;

	if (record.header.size < sizeof(record.header) || record.header.size > left)
		return 0;
	return record.header.size + min(trace, left - record.header.size);
}

/* Where the last record ends that lies wholly in [@at, @end) of the file. */
static s64 end_of_whole_records(int fd, struct perf_header *header, u64 at, u64 end)
{
	void *file = mmap(NULL, end, PROT_READ, MAP_PRIVATE, fd, 0);
	u64 size;

	if (file == MAP_FAILED)
		return -errno;

	while (at < end && (size = whole_record_size(header, file + at, end - at)))
		at += size;
	munmap(file, end);
	return at;
}

static int keep_whole_records(struct perf_data *data, struct perf_header *header, u64 file_size)
{
	s64 end = header->data_size ? min(header->feat_offset, file_size) : file_size;

	end = end_of_whole_records(perf_data__fd(data), header, header->data_offset, end);
	if (end < 0)
		return end;

	header->data_size = end - header->data_offset;
	return header->data_size ? 0 : nothing_is_left(data);
}

/* Whether a directory is of perf record --threads is a feature, too. */
static bool has_thread_files(struct perf_data *data)
{
	char path[PATH_MAX];

	path__join(path, sizeof(path), data->path, "data.0");
	return data->is_dir && is_regular_file(path);
}

/* The features lie in the order of their table.  Returns whether any was dropped. */
static bool keep_whole_features(struct perf_data *data, struct perf_header *header, u64 file_size)
{
	u64 at = header->feat_offset;
	bool is_cut = false;
	int feature;

	for_each_set_bit(feature, header->adds_features, HEADER_FEAT_BITS) {
		struct perf_file_section section = {};
		ssize_t nr = pread(perf_data__fd(data), &section, sizeof(section), at);
		u64 end = host_u64(header, section.offset) + host_u64(header, section.size);

		is_cut |= !header->data_size || nr != sizeof(section) || end > file_size;
		if (is_cut)
			perf_header__clear_feat(header, feature);
		at += sizeof(section);
	}
	return is_cut;
}

int cut_short__salvage(struct perf_data *data, struct perf_header *header)
{
	bool lost_features, lost_records;
	u64 file_size;
	int err;

	if (!allowed || !regular_file_size(data, &file_size))
		return 0;

	lost_records = header->feat_offset > file_size || !header->data_size;
	lost_features = keep_whole_features(data, header, file_size);
	if (!lost_records && !lost_features)
		return 0;

	err = keep_whole_records(data, header, file_size);
	if (err)
		return err;

	if (has_thread_files(data))
		data->dir.version = PERF_DIR_VERSION;
	tell(data->file.path, lost_records ? LOST_SAMPLES : LOST_FEATURES);
	return 0;
}

int cut_short__salvage_dir(struct perf_data *data, struct perf_header *header)
{
	for (int i = 0; allowed && i < data->dir.nr; i++) {
		struct perf_data_file *file = &data->dir.files[i];
		s64 end = file->size ? end_of_whole_records(file->fd, header, 0, file->size) : 0;

		if (end < 0)
			return end;
		if ((u64)end < file->size)
			tell(file->path, LOST_SAMPLES);
		file->size = end;
	}
	return 0;
}

ssize_t cut_short__read(struct perf_data *data, void *buf, size_t size, bool may_end)
{
	size_t done = 0;

	if (data->file.use_stdio)
		return perf_data__read(data, buf, size);

	while (done < size) {
		ssize_t nr = read(perf_data__fd(data), buf + done, size - done);

		if (nr < 0 && errno != EINTR)
			return nr;
		if (!nr)
			break;
		done += max_t(ssize_t, nr, 0);
	}

	if (allowed && done < size && (done || !may_end))
		tell(strcmp(data->path, "-") ? data->path : "Standard input", LOST_SAMPLES);
	return done;
}

u64 cut_short__trace_size(const struct perf_header *header, u64 offset, u64 size)
{
	u64 end = header->data_offset + header->data_size;
	u64 left = offset < end ? end - offset : 0;

	return happened ? min(size, left) : size;
}

static bool is_arm64_file(const char *name)
{
	char path[PATH_MAX];
	bool is_arm64;
	int fd;

	symbol__join_symfs(path, name);
	fd = is_regular_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	if (fd < 0)
		return false;

	is_arm64 = dso__read_e_machine(NULL, fd, NULL) == EM_AARCH64;
	close(fd);
	return is_arm64;
}

/* No other kernel puts itself, or by default a library, at these addresses. */
static bool is_arm64_mapping(const char *name, u64 start)
{
	if (strstarts(name, DSO__NAME_KALLSYMS))
		return start >> 48 == 0xffff && start >> 32 != 0xffffffff;
	return start >> 47 == 1 || is_arm64_file(name);
}

void cut_short__note_mapping(struct machine *machine, const char *name, u64 start)
{
	struct perf_env *env = machine->env;

	if (happened && env && !env->arch && is_arm64_mapping(name, start))
		env->arch = strdup("aarch64");
}
