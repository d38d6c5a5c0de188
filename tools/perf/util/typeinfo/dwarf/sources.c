// SPDX-License-Identifier: GPL-2.0
/*
 * The files in the headers of line tables.  libdw runs a table's whole program to
 * list them, and keeps their checksums to itself.
 */
#include <limits.h>
#include <stdio.h>
#include "../../strlist.h"
#include "../origin.h"
#include "../source.h"
#include "provider.h"

struct file_entry {
	const char	*name;
	u64		folder;
	const u8	*md5;
};

struct file_entries {
	struct file_entry	*at;
	size_t			nr, room;
};

/* Both are indexed as the unit's version of DWARF numbers them. */
struct file_table {
	struct file_entries	folders, files;
	const char		*build_dir;
};

/* Section 6.2.4 of DWARF 5: a format, which is pairs of content and form, then the entries. */
static void read_entries(const struct raw_unit *unit, struct cursor *header,
			 struct file_entries *entries)
{
	u64 nr_pairs = cursor__number(header, 1);
	struct cursor format = *header;
	struct file_entry *entry;

	for (u64 i = 0; i < 2 * nr_pairs; i++)
		cursor__uleb128(header);

	for (u64 nr = cursor__uleb128(header); nr-- && (entry = vector__push(entries));) {
		struct cursor pairs = format;
		const u8 *start = header->at;

		for (u64 i = 0; i < nr_pairs; i++) {
			u64 content = cursor__uleb128(&pairs);
			struct raw_value value;

			raw_value__read(unit, header, cursor__uleb128(&pairs), &value);
			if (content == DW_LNCT_path)
				entry->name = raw_value__string(unit, &value);
			else if (content == DW_LNCT_directory_index)
				entry->folder = value.number;
			else if (content == DW_LNCT_MD5 && value.form == DW_FORM_data16)
				entry->md5 = value.bytes;
		}
		if (header->failed || header->at == start)
			return;
	}
}

/* Before DWARF 5, entries count from 1 and end at an empty name. */
static void read_old_entries(struct cursor *header, struct file_entries *entries, bool are_files)
{
	struct file_entry *entry = vector__push(entries);
	const char *name;

	while (entry && (name = cursor__string(header)) && *name &&
	       (entry = vector__push(entries))) {
		entry->name = name;
		if (are_files) {
			entry->folder = cursor__uleb128(header);
			cursor__uleb128(header);	/* time */
			cursor__uleb128(header);	/* size */
		}
	}
}

static void file_table__read(struct file_table *table, struct dwarf_provider *dp,
			     const struct raw_unit *unit)
{
	struct cursor section, header;
	struct raw_value offset;
	struct raw_unit format;
	struct raw_die root;

	*table = (struct file_table) {};
	unit = dwarf_provider__unit_with_lines(dp, unit);
	if (!unit || !raw_unit__root(unit, &root) ||
	    !raw_die__value(unit, &root, DW_AT_stmt_list, &offset))
		return;

	table->build_dir = raw_die__string(unit, &root, DW_AT_comp_dir);
	format = *unit;
	section = cursor__at(&unit->part->sections[DEBUG_LINE], offset.number);
	header = cursor__table(&section, &format.offset_size);
	format.version = cursor__number(&header, 2);
	/* On to opcode_base, and past the lengths of the opcodes below it. */
	cursor__skip(&header, format.offset_size + 4 + (format.version >= 4) +
			      2 * (format.version >= 5));
	cursor__skip(&header, cursor__number(&header, 1) - 1);

	if (format.version >= 5) {
		read_entries(&format, &header, &table->folders);
		read_entries(&format, &header, &table->files);
	} else {
		read_old_entries(&header, &table->folders, false);
		read_old_entries(&header, &table->files, true);
	}
	if (!table->build_dir && table->folders.nr)
		table->build_dir = table->folders.at[0].name;
}

static void file_table__exit(struct file_table *table)
{
	free(table->folders.at);
	free(table->files.at);
}

static void file_table__path(const struct file_table *table, const struct file_entry *file,
			     char path[PATH_MAX])
{
	const char *parts[3] = {
		table->build_dir,
		file->folder && file->folder < table->folders.nr ?
			table->folders.at[file->folder].name : NULL,
		file->name,
	};
	int length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		if (!parts[i] || !*parts[i])
			continue;
		if (*parts[i] == '/')
			length = 0;
		length += scnprintf(path + length, PATH_MAX - length, "%s%s", length ? "/" : "",
				    parts[i]);
	}
	path[length] = '\0';
}

void dwarf_sources__locate(struct dwarf_provider *dp, Dwarf_Die *die, struct dtype_origin *origin)
{
	struct file_table table;
	char path[PATH_MAX];
	Dwarf_Word number;
	char *md5;
	int line;

	file_table__read(&table, dp, dwarf_file__unit_of(dp->file, die->addr));
	origin->build_dir = table.build_dir;
	if (!dwarf_decl_line(die, &line) && die_number(die, DW_AT_decl_file, &number) &&
	    number < table.files.nr && table.files.at[number].name) {
		const struct file_entry *file = &table.files.at[number];

		file_table__path(&table, file, path);
		origin->file = typeinfo__format(&dp->info, "%s", path);
		origin->line = line;
		origin->is_library = !objfile__is_kernel(dp->info.binary) &&
				     objfile__is_system_file(dp->info.binary, path);
		md5 = file->md5 ? typeinfo__alloc(&dp->info, 2 * 16 + 1) : NULL;
		for (int i = 0; md5 && i < 16; i++)
			sprintf(md5 + 2 * i, "%02x", file->md5[i]);
		/* An assembler writes zeros for a file that it was given no checksum of. */
		origin->md5 = md5 && md5[strspn(md5, "0")] ? md5 : NULL;
	}
	file_table__exit(&table);
}

const char * const *objfile__source_files(struct objfile *binary, size_t *nr)
{
	struct dwarf_provider *dp = objfile__dwarf_provider(binary);
	struct strlist *paths = dp ? strlist__new(NULL, NULL) : NULL;
	struct str_node *node;
	const char **files;

	*nr = 0;
	if (!paths)
		return NULL;

	vector__for_each(&dp->file->main.units[DEBUG_INFO], unit) {
		struct file_table table;
		char path[PATH_MAX];

		file_table__read(&table, dp, unit);
		vector__for_each(&table.files, file) {
			/* Compilers list "<built-in>" and "<autogenerated>" too. */
			if (!file->name || strchr(file->name, '<'))
				continue;
			file_table__path(&table, file, path);
			if (!objfile__is_system_file(binary, path))
				strlist__add(paths, path);
		}
		file_table__exit(&table);
	}

	files = typeinfo__alloc(&dp->info, strlist__nr_entries(paths) * sizeof(*files));
	strlist__for_each_entry(node, paths) {
		if (files)
			files[(*nr)++] = typeinfo__format(&dp->info, "%s", node->s);
	}
	strlist__delete(paths);
	return files;
}
