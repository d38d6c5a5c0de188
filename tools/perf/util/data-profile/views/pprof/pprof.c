// SPDX-License-Identifier: GPL-2.0
/*
 * --type-pprof: a profile in the format of pprof's profile.proto.  Each site is a stack of two
 * frames, its field on top of its function.  Protocol buffers let the elements of repeated
 * fields come in any order, so each string, function and location is written when it is met.
 */
#include <inttypes.h>
#include <zlib.h>
#include <linux/ctype.h>
#include <linux/kernel.h>

#include "../../fields/field.h"
#include "../../fields/text.h"
#include "../../input/memory.h"
#include "../view.h"

#define GZIP_WINDOW	(MAX_WBITS + 16)

/* The numbers of the fields of each message. */
enum { PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION };
enum { PROFILE_FUNCTION = 5, PROFILE_STRING, PROFILE_DEFAULT_TYPE = 14 };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum { PAIR_FIRST = 1, PAIR_SECOND };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_BUILD_ID, MAPPING_HAS_FUNCTIONS };
enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_FILE = 4 };

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

struct message {
	DECLARE_VECTOR(bytes, u8);
	bool	has_failed;
};

/* @texts has a copy of each string, and @indexes its place by that copy's address. */
struct pprof {
	const struct evidence	*evidence;
	struct message		profile;
	struct evidence_types	*texts;
	struct hashmap		indexes;
	u64			nr_locations;
};

static void put_raw(struct message *message, const void *bytes, size_t size)
{
	message->has_failed |= vector__reserve(&message->bytes, message->bytes.nr + size) < 0;
	if (!message->has_failed && size) {
		memcpy(message->bytes.at + message->bytes.nr, bytes, size);
		message->bytes.nr += size;
	}
}

static void put_varint(struct message *message, u64 number)
{
	do {
		u8 byte = (number & 0x7f) | (number > 0x7f) << 7;

		put_raw(message, &byte, 1);
	} while (number >>= 7);
}

static void put_number(struct message *message, int field, u64 number)
{
	put_varint(message, field << 3 | WIRE_NUMBER);
	put_varint(message, min_t(u64, number, INT64_MAX));
}

static void put_bytes(struct message *message, int field, const void *bytes, size_t size)
{
	put_varint(message, field << 3 | WIRE_BYTES);
	put_varint(message, size);
	put_raw(message, bytes, size);
}

/* This frees @inner. */
static void put_message(struct message *message, int field, struct message *inner)
{
	put_bytes(message, field, inner->bytes.at, inner->bytes.nr);
	message->has_failed |= inner->has_failed;
	free(inner->bytes.at);
}

/* A string must be UTF-8, which a printable one is. */
static void put_text(struct pprof *pprof, struct message *message, int field, const char *text)
{
	char *printable = data_text__printable(text ?: "");
	long index = hashmap__size(&pprof->indexes);
	const char *kept = printable;

	if (!kept || evidence_types__keep_text(pprof->texts, &kept)) {
		pprof->profile.has_failed = true;
	} else if (!hashmap__find(&pprof->indexes, kept, &index)) {
		pprof->profile.has_failed |= hashmap__add(&pprof->indexes, kept, index) < 0;
		put_bytes(&pprof->profile, PROFILE_STRING, kept, strlen(kept));
	}
	if (message)
		put_number(message, field, index);
	free(printable);
}

/* A sample's label, or the name and the unit of a value. */
static void put_pair(struct pprof *pprof, struct message *message, int field, const char *first,
		     const char *second)
{
	struct message pair = {};

	put_text(pprof, &pair, PAIR_FIRST, first);
	put_text(pprof, &pair, PAIR_SECOND, second);
	put_message(message, field, &pair);
}

/* Each sampler has two values of its own, such as "arm_spe_samples" and "arm_spe". */
static void put_sampler(struct pprof *pprof, const struct evidence_sampler *sampler)
{
	bool is_clock = !strcmp(sampler->name, "cpu-clock");
	char name[128], samples[sizeof(name) + sizeof("_samples")];

	scnprintf(name, sizeof(name), sampler->min_latency ? "%s_from_%u" : "%s", sampler->name,
		  sampler->min_latency);
	for (char *c = name; *c; c++)
		*c = isalnum(*c) ? tolower(*c) : '_';
	scnprintf(samples, sizeof(samples), "%s_samples", name);

	put_pair(pprof, &pprof->profile, PROFILE_SAMPLE_TYPE, samples, "count");
	put_pair(pprof, &pprof->profile, PROFILE_SAMPLE_TYPE, name, is_clock ? "nanoseconds" :
		 sampler->measures_time || sampler->count.with_latency ? "cycles" : "count");
	if (sampler == evidence__leading_sampler(pprof->evidence))
		put_text(pprof, &pprof->profile, PROFILE_DEFAULT_TYPE, name);
}

static void put_file(struct pprof *pprof, const struct evidence_file *file)
{
	struct message mapping = {};

	put_number(&mapping, MAPPING_ID, file->row.index + 1);
	put_text(pprof, &mapping, MAPPING_FILE, file->path);
	put_text(pprof, &mapping, MAPPING_BUILD_ID, file->build_id);
	put_number(&mapping, MAPPING_HAS_FUNCTIONS, true);
	put_message(&pprof->profile, PROFILE_MAPPING, &mapping);
}

/* Each has a function of its own.  Readers merge those that are alike. */
static void put_frame(struct pprof *pprof, struct message *sample, const struct evidence_file *file,
		      const char *name, struct evidence_line source)
{
	struct message function = {}, line = {}, location = {};
	u64 id = ++pprof->nr_locations;

	put_number(&function, FUNCTION_ID, id);
	put_text(pprof, &function, FUNCTION_NAME, name);
	put_text(pprof, &function, FUNCTION_FILE, source.file);
	put_message(&pprof->profile, PROFILE_FUNCTION, &function);

	put_number(&line, LINE_FUNCTION, id);
	put_number(&line, LINE_NUMBER, source.line);
	put_number(&location, LOCATION_ID, id);
	put_number(&location, LOCATION_MAPPING, file ? file->row.index + 1 : 0);
	put_message(&location, LOCATION_LINE, &line);
	put_message(&pprof->profile, PROFILE_LOCATION, &location);
	put_number(sample, SAMPLE_LOCATION, id);
}

/* @type is NULL for a site that has none. */
static void put_site(struct pprof *pprof, const struct evidence_site *site,
		     const struct selected_type *type)
{
	const struct data_access *access = &site->access;
	char path[FIELD_NAME_MAX], leaf[2 * FIELD_NAME_MAX], id[17];
	const struct evidence_sampler *sampler;
	struct message sample = {};
	const char *field = NULL;

	if (!site->nr_counts)
		return;

	if (type) {
		field = data_field__of_access(access->type, access->offset, access->width, path,
					      sizeof(path)) && path[0] ? path : access->variable;
		scnprintf(leaf, sizeof(leaf), "%s%s%s", type->name, field ? "." : "", field ?: "");
		put_pair(pprof, &sample, SAMPLE_LABEL, "type", type->name);
		scnprintf(id, sizeof(id), "%016" PRIx64, dtype__signature(type->type));
		put_pair(pprof, &sample, SAMPLE_LABEL, "type_id", id);
	} else {
		scnprintf(leaf, sizeof(leaf), "[%s]", data_result__name(access->result));
	}
	if (field)
		put_pair(pprof, &sample, SAMPLE_LABEL, "field", field);
	if (type)
		put_pair(pprof, &sample, SAMPLE_LABEL, "kind", evidence__kind_name(access->kind));
	if (access->guess)
		put_pair(pprof, &sample, SAMPLE_LABEL, "guess", data_guess__name(access->guess));

	put_frame(pprof, &sample, site->file, leaf, (struct evidence_line){});
	put_frame(pprof, &sample, site->file, site->function ?: "[unknown]",
		  site->own_source.file ? site->own_source : site->source);

	evidence__for_each(pprof->evidence, EVIDENCE_SAMPLERS, sampler) {
		struct data_count count = evidence_site__cost(site, sampler);

		put_number(&sample, SAMPLE_VALUE, count.samples);
		put_number(&sample, SAMPLE_VALUE, sampler->count.with_latency ? count.cost :
						  count.period ?: count.samples);
	}
	put_message(&pprof->profile, PROFILE_SAMPLE, &sample);
}

static int write_gzip(FILE *file, const struct message *message)
{
	z_stream stream = { .next_in = message->bytes.at, .avail_in = message->bytes.nr };
	u8 buf[BUFSIZ];
	int status;

	if (message->has_failed || stream.avail_in != message->bytes.nr ||
	    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
			 Z_DEFAULT_STRATEGY))
		return -ENOMEM;

	do {
		stream.next_out = buf;
		stream.avail_out = sizeof(buf);
		status = deflate(&stream, Z_FINISH);
		fwrite(buf, 1, stream.next_out - buf, file);
	} while (status == Z_OK);
	deflateEnd(&stream);
	return status == Z_STREAM_END ? 0 : -EIO;
}

static int write_pprof(FILE *out, const struct view_context *context)
{
	struct pprof pprof = { .evidence = context->evidence, .texts = evidence_types__new() };
	const struct evidence_sampler *sampler;
	const struct evidence_file *file;
	const struct evidence_site *site;
	int err;

	if (!pprof.texts)
		return -ENOMEM;

	/* The first string must be the empty one. */
	hashmap__init_by_number(&pprof.indexes);
	put_text(&pprof, NULL, 0, "");

	evidence__for_each(pprof.evidence, EVIDENCE_SAMPLERS, sampler)
		put_sampler(&pprof, sampler);
	evidence__for_each(pprof.evidence, EVIDENCE_FILES, file)
		put_file(&pprof, file);
	vector__for_each(&context->types, type) {
		vector__for_each(&type->sites, typed)
			put_site(&pprof, *typed, type);
	}
	evidence__for_each(pprof.evidence, EVIDENCE_SITES, site) {
		if (!site->access.type && !context->selection.name)
			put_site(&pprof, site, NULL);
	}

	err = write_gzip(out, &pprof.profile);
	hashmap__clear(&pprof.indexes);
	evidence_types__delete(pprof.texts);
	free(pprof.profile.bytes.at);
	return err;
}

/* Any other gzipped file, such as an archive, is not to be replaced. */
static bool is_pprof(const char *path)
{
	static const u8 start[] = { PROFILE_STRING << 3 | WIRE_BYTES, 0 };
	gzFile file = gzopen(path, "r");
	u8 found[sizeof(start)];
	bool is_one = file && gzread(file, found, sizeof(found)) == sizeof(found) &&
		      !gzdirect(file) && !memcmp(found, start, sizeof(start));

	gzclose(file);
	return is_one;
}

const struct data_view pprof_view = {
	.option		= "type-pprof",
	.help		= "Write the data type profile for pprof ('-' for stdout)",
	.needs		= EVIDENCE_SOURCE,
	.show		= write_pprof,
	.format		= "such a profile",
	.has_format	= is_pprof,
};
