// SPDX-License-Identifier: GPL-2.0
/*
 * Where a function goes on when a call of it throws.  .eh_frame_hdr leads to its
 * entry in .eh_frame, and that to its table of calls.  libdw reads no such table.
 */
#include <dwarf.h>
#include <errno.h>
#include <stdlib.h>
#include "cursor.h"
#include "landing-pads.h"
#include "objfile.h"

/* Enough for the header of a CIE, an FDE or a table of calls. */
#define HEADER_SIZE	64
#define MAX_TABLE_SIZE	(16 << 20)

/* A copy of the bytes at @address. */
struct window {
	struct cursor	cursor;
	const u8	*bytes;
	u64		address;
};

/* A header may be among the last bytes of its section, so this takes fewer if it must. */
static struct window open_window(struct objfile *binary, u64 address, u8 *bytes, size_t size)
{
	while (size && !objfile__read(binary, address, bytes, size))
		size = size > HEADER_SIZE ? 0 : size - 1;
	return (struct window) { { bytes, bytes + size, false }, bytes, address };
}

static u64 position(const struct window *window)
{
	return window->address + (window->cursor.at - window->bytes);
}

static u64 read_encoded(struct window *window, u8 encoding)
{
	u64 base = (encoding & 0x70) == DW_EH_PE_pcrel ? position(window) : 0, value;
	unsigned int size = (encoding & 7) == DW_EH_PE_absptr ? 8 : 1 << ((encoding & 7) - 1);
	bool is_signed = encoding & DW_EH_PE_signed;

	if (encoding == DW_EH_PE_omit || size > sizeof(value))
		return 0;

	if ((encoding & 7) == DW_EH_PE_uleb128) {
		value = cursor__leb128(&window->cursor, is_signed);
	} else {
		value = cursor__number(&window->cursor, size);
		if (is_signed)
			value = (s64)(value << (64 - 8 * size)) >> (64 - 8 * size);
	}
	return value ? base + value : 0;
}

/* The FDE of the code that starts at @start, or 0. */
static u64 find_fde(struct objfile *binary, u64 start)
{
	const u8 usual[] = {
		1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
		DW_EH_PE_datarel | DW_EH_PE_sdata4,
	};
	struct { u8 encodings[4]; u32 frames, nr; } header;
	struct { u32 start, fde; } entry;
	u64 table, size;

	if (!objfile__section(binary, ".eh_frame_hdr", &table, &size) ||
	    !objfile__read(binary, table, &header, sizeof(header)) ||
	    memcmp(header.encodings, usual, sizeof(usual)))
		return 0;

	for (u64 low = 0, high = le32_to_cpu(header.nr); low < high;) {
		u64 middle = (low + high) / 2, found;

		if (!objfile__read(binary, table + sizeof(header) + middle * sizeof(entry), &entry,
				   sizeof(entry)))
			break;

		found = table + (s32)le32_to_cpu(entry.start);
		if (found == start)
			return table + (s32)le32_to_cpu(entry.fde);
		if (found < start)
			low = middle + 1;
		else
			high = middle;
	}
	return 0;
}

/* How the FDEs of the CIE at @address give their code and their table of calls. */
static void read_cie(struct objfile *binary, u64 address, u8 *code_encoding, u8 *table_encoding)
{
	u8 bytes[HEADER_SIZE];
	struct window cie = open_window(binary, address + 9, bytes, sizeof(bytes));
	const char *augmentation = cursor__string(&cie.cursor);

	*code_encoding = DW_EH_PE_absptr;
	*table_encoding = DW_EH_PE_omit;
	if (!augmentation || *augmentation != 'z')
		return;

	/* Two alignments, the return address's register and the length of what follows. */
	for (int i = 0; i < 4; i++)
		cursor__uleb128(&cie.cursor);
	while (*++augmentation) {
		if (*augmentation == 'P')
			read_encoded(&cie, cursor__number(&cie.cursor, 1));
		else if (*augmentation == 'L')
			*table_encoding = cursor__number(&cie.cursor, 1);
		else if (*augmentation == 'R')
			*code_encoding = cursor__number(&cie.cursor, 1);
	}
}

static u64 find_table(struct objfile *binary, u64 start)
{
	u8 bytes[HEADER_SIZE], code_encoding, table_encoding;
	u64 address = find_fde(binary, start);
	struct window fde;

	if (!address)
		return 0;

	fde = open_window(binary, address + 4, bytes, sizeof(bytes));
	read_cie(binary, address + 4 - cursor__number(&fde.cursor, 4), &code_encoding,
		 &table_encoding);
	read_encoded(&fde, code_encoding);
	read_encoded(&fde, code_encoding);
	cursor__uleb128(&fde.cursor);
	return read_encoded(&fde, table_encoding);
}

int objfile__visit_landing_pads(struct objfile *binary, u64 start, landing_pad_visit_t visit,
				void *ctx)
{
	u64 address = find_table(binary, start), pads, size;
	u8 header[HEADER_SIZE], encoding, *bytes;
	struct window table;

	if (!address)
		return 0;

	table = open_window(binary, address, header, sizeof(header));
	pads = read_encoded(&table, cursor__number(&table.cursor, 1)) ?: start;
	if (cursor__number(&table.cursor, 1) != DW_EH_PE_omit)
		cursor__uleb128(&table.cursor);
	encoding = cursor__number(&table.cursor, 1);
	size = cursor__uleb128(&table.cursor);
	if (!size || size > MAX_TABLE_SIZE)
		return 0;

	bytes = malloc(size);
	if (!bytes)
		return -ENOMEM;

	table = open_window(binary, position(&table), bytes, size);
	while (table.cursor.at < table.cursor.end) {
		u64 first = start + read_encoded(&table, encoding);
		u64 end = first + read_encoded(&table, encoding);
		u64 pad = read_encoded(&table, encoding);

		cursor__uleb128(&table.cursor);
		if (pad && !table.cursor.failed)
			visit(first, end, pads + pad, ctx);
	}
	free(bytes);
	return 0;
}
