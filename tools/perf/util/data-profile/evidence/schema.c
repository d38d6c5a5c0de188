// SPDX-License-Identifier: GPL-2.0
/* The columns of each table: their names in a saved file, and how two rows merge. */
#include "usage/rows.h"

#define PARAMS(...)			__VA_ARGS__
#define NAMED(member, name, ...)	EVIDENCE_COLUMN(ROW_TYPE, member, name, __VA_ARGS__)
#define COLUMN(member, ...)		NAMED(member, #member, __VA_ARGS__)
#define SUM(member)			COLUMN(member, NUMBER, SUM)
#define COUNT(member)			NAMED(count.member, #member, NUMBER, SUM)
#define ACCESS(member, format, ...)	NAMED(access.member, #member, format, KEY, __VA_ARGS__)
#define ENUM(member, names)		COLUMN(member, NUMBER, KEY, .value_name = names)
#define OPTIONAL(...)			COLUMN(__VA_ARGS__, .is_optional = true)
#define SIDE(side, prefix, member, ...)	NAMED(sides[side].member, prefix #member, __VA_ARGS__)

#define COUNT_COLUMNS PARAMS(							\
	COUNT(samples), COUNT(period), COUNT(cost), COUNT(with_level),		\
	COUNT(misses), COUNT(from_peers), COUNT(with_latency), COUNT(latency),	\
	COUNT(latency_squares), COUNT(guessed), COUNT(inferred), COUNT(after_store))

#define SIDE_COLUMNS(...) PARAMS(						\
	SIDE(__VA_ARGS__, type, TYPE, KEY), SIDE(__VA_ARGS__, offset, NUMBER, KEY),	\
	SIDE(__VA_ARGS__, number, TEXT, KEY), SIDE(__VA_ARGS__, size, NUMBER, MAX),	\
	SIDE(__VA_ARGS__, variable, TEXT, SAME), SIDE(__VA_ARGS__, starts, NUMBER, OR),	\
	SIDE(__VA_ARGS__, worst_start, NUMBER, MAX), SIDE(__VA_ARGS__, nr_cpus, NUMBER, SUM))

static const char *result_name(unsigned int value)
{
	return value < DATA_ACCESS_NR_RESULTS ? data_result__name(value) : NULL;
}

static const char *guess_name(unsigned int value)
{
	return value == DATA_PROVEN ? "proven" :
	       value < DATA_NR_GUESSES ? data_guess__name(value) : NULL;
}

EVIDENCE_NAMES(evidence__kind_name,
	[DATA_ACCESS_LOAD] = "load", [DATA_ACCESS_STORE] = "store",
	[DATA_ACCESS_ATOMIC] = "atomic", [DATA_ACCESS_PREFETCH] = "prefetch")

EVIDENCE_NAMES(evidence__sharing_name,
	[SHARING_TRUE] = "true", [SHARING_FALSE] = "false", [SHARING_NEIGHBOUR] = "neighbour")

static EVIDENCE_NAMES(storage_name,
	[DATA_ANYWHERE] = "anywhere", [DATA_STATIC] = "static", [DATA_ON_STACK] = "stack",
	[DATA_PER_CPU] = "per_cpu")

static EVIDENCE_NAMES(side_name, [EVIDENCE_WRITTEN] = "written", [EVIDENCE_DISTURBED] = "disturbed")

#define ROW_TYPE struct evidence_machine
static const struct evidence_column machines[] = {
	COLUMN(host, TEXT, SAME),
	COLUMN(kernel, TEXT, SAME),
	COLUMN(arch, TEXT, SAME),
	COLUMN(cpu, TEXT, SAME),
	COLUMN(cpuid, TEXT, SAME),
	COLUMN(command, TEXT, SAME),
	COLUMN(filters, TEXT, MAX),
	COLUMN(nr_cpus, NUMBER, SAME),
	COLUMN(line_size, NUMBER, MAX),
	COLUMN(real_line_size, NUMBER, MAX),
	NAMED(cache_sizes[0], "l1_size", NUMBER, MIN),
	NAMED(cache_sizes[1], "l2_size", NUMBER, MIN),
	NAMED(cache_sizes[2], "l3_size", NUMBER, MIN),
	SUM(nr_recordings), SUM(nr_migrated), SUM(checked), SUM(wrong_guesses), SUM(conflicts),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_sampler
static const struct evidence_column samplers[] = {
	COLUMN(name, TEXT, KEY),
	COLUMN(min_latency, NUMBER, KEY),
	COLUMN(measures_time, NUMBER, KEY),
	COLUMN(nr_threads, NUMBER, MAX),
	COLUMN(least_latency, NUMBER, MIN),
	COUNT_COLUMNS,
	SUM(with_address), SUM(with_time), SUM(with_cost), SUM(writes), SUM(busy_ns),
	SUM(interleaved), SUM(unexplained), SUM(unplaced), SUM(predicted),
	COLUMN(hides_shared_memory, NUMBER, OR),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_event
static const struct evidence_column events[] = {
	COLUMN(position, NUMBER, MIN),
	COLUMN(name, TEXT, KEY),
	COLUMN(sampler, ROW, KEY, EVIDENCE_SAMPLERS),
	COUNT_COLUMNS,
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_file
static const struct evidence_column files[] = {
	COLUMN(path, TEXT, KEY),
	COLUMN(build_id, TEXT, KEY),
	COLUMN(name, TEXT, MIN),
	COLUMN(is_kernel, NUMBER, OR),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_site
static const struct evidence_column sites[] = {
	OPTIONAL(file, ROW, KEY, EVIDENCE_FILES),
	COLUMN(ip, NUMBER, KEY),
	COLUMN(function, TEXT, KEY),
	ACCESS(result, NUMBER, .value_name = result_name),
	ACCESS(type, TYPE, .is_optional = true), ACCESS(offset, NUMBER), ACCESS(width, NUMBER),
	ACCESS(kind, NUMBER, .value_name = evidence__kind_name),
	ACCESS(guess, NUMBER, .value_name = guess_name),
	ACCESS(storage, NUMBER, .value_name = storage_name),
	ACCESS(variable, TEXT), ACCESS(next_variable, TEXT), ACCESS(mnemonic, TEXT),
	ACCESS(base, NUMBER), ACCESS(stride, NUMBER), ACCESS(via_parameter, NUMBER),
	ACCESS(nr_callers, NUMBER),
	NAMED(access.function, "entry", NUMBER, KEY),
	NAMED(source.file, "source", TEXT, KEY),
	NAMED(source.line, "line", NUMBER, KEY),
	NAMED(own_source.file, "own_source", TEXT, KEY),
	NAMED(own_source.line, "own_line", NUMBER, KEY),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_count
static const struct evidence_column counts[] = {
	COLUMN(site, ROW, KEY, EVIDENCE_SITES),
	COLUMN(event, ROW, KEY, EVIDENCE_EVENTS),
	COLUMN(is_repeat, NUMBER, KEY),
	COUNT_COLUMNS,
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_fight
static const struct evidence_column fights[] = {
	COLUMN(sampler, ROW, KEY, EVIDENCE_SAMPLERS),
	COLUMN(is_guess, NUMBER, KEY),
	ENUM(kind, evidence__sharing_name),
	SIDE_COLUMNS(EVIDENCE_WRITTEN, "written_"),
	SIDE_COLUMNS(EVIDENCE_DISTURBED, "disturbed_"),
	COLUMN(is_predicted, NUMBER, OR),
	COLUMN(stride, NUMBER, MIN),
	SUM(cost), SUM(waits), SUM(cycles), SUM(misaligned), SUM(writes), SUM(nr_objects),
	SUM(nr_cpus), SUM(nr_threads),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_fighter
static const struct evidence_column fighters[] = {
	COLUMN(fight, ROW, KEY, EVIDENCE_FIGHTS),
	ENUM(side, side_name),
	COLUMN(site, ROW, KEY, EVIDENCE_SITES),
	SUM(weight),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_waits
static const struct evidence_column waits[] = {
	COLUMN(sampler, ROW, KEY, EVIDENCE_SAMPLERS),
	COLUMN(type, TYPE, KEY),
	SUM(all), SUM(explained),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_alias
static const struct evidence_column aliases[] = {
	COLUMN(type, TYPE, KEY),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_touch
static const struct evidence_column touches[] = {
	COLUMN(visit, ROW, KEY, EVIDENCE_SITES),
	OPTIONAL(site, ROW, KEY, EVIDENCE_SITES),
	COLUMN(offset, NUMBER, KEY),
	COLUMN(width, NUMBER, KEY),
	COLUMN(stride, NUMBER, KEY),
	COLUMN(is_write, NUMBER, KEY),
	COLUMN(chance, NUMBER, MAX),
	SUM(samples),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_turn
static const struct evidence_column turns[] = {
	NAMED(sites[0], "first", ROW, KEY, EVIDENCE_SITES),
	NAMED(sites[1], "second", ROW, KEY, EVIDENCE_SITES),
	SUM(nr), SUM(nr_apart),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_population
#define START(step)	NAMED(starts[step], "start_" #step, NUMBER, SUM)
static const struct evidence_column populations[] = {
	COLUMN(type, TYPE, KEY),
	COLUMN(nr_objects, NUMBER, MAX),
	COLUMN(most_objects, NUMBER, MAX),
	SUM(samples), SUM(unallocated), SUM(steps), SUM(whole_steps), SUM(steps_up),
	START(0), START(1), START(2), START(3), START(4), START(5), START(6), START(7),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_declaration
#define ORIGIN(member, ...)	NAMED(origin.member, #member, __VA_ARGS__)
static const struct evidence_column declarations[] = {
	COLUMN(type, TYPE, KEY),
	COLUMN(program, ROW, KEY, EVIDENCE_FILES),
	ORIGIN(name, TEXT, KEY), ORIGIN(language, TEXT, KEY), ORIGIN(file, TEXT, KEY),
	ORIGIN(line, NUMBER, KEY), ORIGIN(build_dir, TEXT, KEY), ORIGIN(md5, TEXT, KEY),
	ORIGIN(is_library, NUMBER, OR),
	COLUMN(nr_in_header, NUMBER, MAX),
	COLUMN(header_peer, TEXT, MIN),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_member
static const struct evidence_column members[] = {
	COLUMN(declaration, ROW, KEY, EVIDENCE_DECLARATIONS),
	COLUMN(index, NUMBER, KEY),
	ORIGIN(line, NUMBER, MIN), ORIGIN(rank, NUMBER, MAX), ORIGIN(is_implicit, NUMBER, OR),
	ORIGIN(is_aggregate, NUMBER, OR), ORIGIN(owns_memory, NUMBER, OR),
	ORIGIN(has_destructor, NUMBER, OR),
	{}
};
#undef ROW_TYPE

#define ROW_TYPE struct evidence_program_file
static const struct evidence_column program_files[] = {
	COLUMN(program, ROW, KEY, EVIDENCE_FILES),
	COLUMN(path, TEXT, KEY),
	{}
};
#undef ROW_TYPE

#define TABLE(name, row)	{ #name, sizeof(struct row), name }

const struct evidence_schema evidence_schemas[EVIDENCE_NR_TABLES] = {
	[EVIDENCE_MACHINES]	= TABLE(machines, evidence_machine),
	[EVIDENCE_SAMPLERS]	= TABLE(samplers, evidence_sampler),
	[EVIDENCE_EVENTS]	= TABLE(events, evidence_event),
	[EVIDENCE_FILES]	= TABLE(files, evidence_file),
	[EVIDENCE_SITES]	= TABLE(sites, evidence_site),
	[EVIDENCE_COUNTS]	= TABLE(counts, evidence_count),
	[EVIDENCE_FIGHTS]	= TABLE(fights, evidence_fight),
	[EVIDENCE_FIGHTERS]	= TABLE(fighters, evidence_fighter),
	[EVIDENCE_WAITS]	= TABLE(waits, evidence_waits),
	[EVIDENCE_ALIASES]	= TABLE(aliases, evidence_alias),
	[EVIDENCE_TOUCHES]	= TABLE(touches, evidence_touch),
	[EVIDENCE_TURNS]	= TABLE(turns, evidence_turn),
	[EVIDENCE_POPULATIONS]	= TABLE(populations, evidence_population),
	[EVIDENCE_DECLARATIONS]	= TABLE(declarations, evidence_declaration),
	[EVIDENCE_MEMBERS]	= TABLE(members, evidence_member),
	[EVIDENCE_PROGRAM_FILES] = TABLE(program_files, evidence_program_file),
};
