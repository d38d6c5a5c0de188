/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that shared code knows of an architecture: a table of facts and
 * callbacks, and a summary of each instruction.  What an instruction does to
 * values is said with the operations in ops.h.
 */
#ifndef __PERF_TYPEFLOW_ARCH_H
#define __PERF_TYPEFLOW_ARCH_H

#include "../binary/objfile.h"
#include "../typeinfo/typeinfo.h"
#include "result.h"

/* General registers go by their DWARF numbers.  Any higher number is none of them. */
#define TYPEFLOW_NR_REGS	32
#define TYPEFLOW_NO_REG		0xff
#define TYPEFLOW_REG(n)		(1U << (n))
#define TYPEFLOW_NONE		UINT32_MAX

#define for_each_reg(reg, regs)							\
	for (u32 reg##_left = (regs), reg; reg##_left && (reg = __builtin_ctz(reg##_left), true); \
	     reg##_left &= reg##_left - 1)

struct call;
struct replay;
struct typeflow;
struct typeflow_input;

/*
 * The type of the value in each register at a call and after it, or NULL.
 * @result_address is the register that says where the result goes, if one does.
 * @function is the callee's type, if all its parameters are where its ABI puts them.
 */
struct typeflow_convention {
	struct dtype	*arguments[TYPEFLOW_NR_REGS];
	struct dtype	*results[TYPEFLOW_NR_REGS];
	struct dtype	*function;
	u8		result_address;
};

/* A register holds the member at @offset in the struct @whole, or NULL. */
struct typeflow_piece {
	struct dtype	*whole;
	u64		offset;
};

/* Routines of a language's runtime that have registers of their own.  @names is a glob. */
struct typeflow_routine {
	const char			*names;
	const struct typeflow_abi	*abi;
};

/**
 * struct typeflow_runtime - what a language's runtime does, and its debug info leaves out
 * @never_returns: whether a call of the function with this symbol ends the flow
 * @review: amend the first @nr instructions of @input, once they have their callees
 * @add_facts: before inference starts
 * @amend_call: add to the types that the prototype of @call gives
 * @find_pieces: by register, the members of the structs that @function takes, or of its @results
 */
struct typeflow_runtime {
	bool (*never_returns)(const char *name);
	void (*review)(struct typeflow_input *input, u32 nr);
	void (*add_facts)(struct typeflow *flow);
	void (*amend_call)(struct typeflow *flow, const struct call *call,
			   struct typeflow_convention *convention);
	void (*find_pieces)(const struct typeflow_abi *abi, struct dtype *function, bool results,
			    struct typeflow_piece *pieces);
};

/**
 * struct typeflow_abi - a calling convention
 * @arguments: the registers that may pass something
 * @results: those that may return something; the lowest returns a scalar
 * @clobbered: those that a callee need not keep
 * @saved: those that a prologue saves for the caller
 * @runtime: that of a language with a convention of its own, or NULL
 * @fakes_frame_records: its code pushes one around a call of a routine that has none
 * @routines: optional; up to one with no names
 * @rival_home_size: debug info may not tell it from another convention, whose callers leave
 *	this many bytes free at the top of the stack; or 0
 * @arguments_of: optional; the part of @arguments that a call to this function may use
 * @place: fill in an empty @convention, as far as it is certain
 */
struct typeflow_abi {
	u32	arguments, results, clobbered, saved;
	u32	rival_home_size;
	bool	fakes_frame_records;
	const struct typeflow_runtime *runtime;
	const struct typeflow_routine *routines;
	u32	(*arguments_of)(const struct typeinfo_prototype *prototype);
	void	(*place)(struct dtype *function, struct typeflow_convention *convention);
};

/**
 * struct typeflow_callee - what is called at an address
 * @symbol: NULL if none starts there
 * @prototype: as the caller's unit sees it
 * @never_returns: its name or its code shows that
 * @builtin: the architecture's own note of a routine that it knows, or 0
 */
struct typeflow_callee {
	const struct objfile_symbol	*symbol;
	const struct typeflow_abi	*abi;
	struct typeinfo_prototype	prototype;
	bool				never_returns;
	u32				builtin;
};

enum typeflow_control {
	TYPEFLOW_NEXT,
	TYPEFLOW_BRANCH,	/* to @target, or to the next */
	TYPEFLOW_JUMP,		/* to @target */
	TYPEFLOW_JUMP_INDIRECT,
	TYPEFLOW_CALL,		/* of @target */
	TYPEFLOW_CALL_INDIRECT,
	TYPEFLOW_RETURN,
	TYPEFLOW_TRAP,
};

/**
 * struct typeflow_insn - the summary of an instruction
 * @target: see @control; with @reads_literal, the address that is read
 * @mnemonic: a string that lasts
 * @reads: a bit for each general register that it reads, or writes only in part
 * @writes: the same for those that it writes
 * @width: of its first access in bytes, 0 if that is not known
 * @control: enum typeflow_control
 * @access: enum data_access_kind of its first access, if it @has_access
 * @is_unknown: it could not be decoded
 * @is_padding: a no-op of the kind that aligns code
 * @is_bug: the trap that the kernel's BUG() and WARN() use
 * @reads_literal: it loads a constant that may lie among the code
 * @builds_address: @target may be one that it puts in a register, or the low 12 bits
 * @is_tail_call: an indirect jump that is known to leave the function
 * @keeps_registers: a call that changes no more than its @writes
 * @makes_room_for_call: it lowers the stack pointer for one call, not for the frame
 * @is_frame_op: its access is a stack operation, whatever it moves
 * @has_second_access: a store if the first is a load, else a load
 * @sets_flags: it may change those that branches test
 * @is_repeated: an interrupt may come while it is half done
 * @callee: of a call, or of a jump that leaves the function
 * @falls_through: the next instruction may follow it
 * @has_targets: an indirect jump whose table leads into the function
 * @has_table: one whose table has been read, wherever it leads
 * @is_data: it is a literal or a table, not code
 * @links_fragment: it only leads to the copy of an out-of-line fragment, which starts at
 *	instruction number @target, or back from that copy
 * @is_trusted: a call whose compiler knew which registers the callee leaves alone
 * @is_unwinder: it was made up to stand between a call that throws and its landing pad
 * @native: the architecture's own decoding
 *
 * The architecture fills in those before @callee, and @native.  The driver does
 * the rest, and adds the calling convention to @reads and @writes.  It also makes
 * up instructions of no @length, which put a constant in their @writes.
 */
struct typeflow_insn {
	u64				address, target;
	const char			*mnemonic;
	u32				reads, writes;
	u16				width;
	u8				length;
	u8				control;
	u8				access;
	bool				has_access:1;
	bool				is_unknown:1;
	bool				is_padding:1;
	bool				is_bug:1;
	bool				reads_literal:1;
	bool				builds_address:1;
	bool				is_tail_call:1;
	bool				keeps_registers:1;
	bool				is_frame_op:1;
	bool				makes_room_for_call:1;
	bool				has_second_access:1;
	bool				sets_flags:1;
	bool				is_repeated:1;

	bool				falls_through:1;
	bool				has_targets:1;
	bool				has_table:1;
	bool				is_data:1;
	bool				links_fragment:1;
	bool				is_trusted:1;
	bool				is_unwinder:1;
	const struct typeflow_callee	*callee;
	u64				native[8];
};

/* What is left of some code from @address on, and its relocations from there on. */
struct typeflow_code {
	struct objfile			*binary;
	u64				address;
	const u8			*bytes;
	size_t				size;
	const struct objfile_reloc	*relocs;
	size_t				nr_relocs;
};

/**
 * struct typeflow_jump_table - the cases of an indirect jump
 * @base: a case is at this plus its entry << @shift, or at the entry if @is_absolute
 * @nr_cases: 0 if no range check was found
 * @size: of an entry
 */
struct typeflow_jump_table {
	u64	address, base;
	u32	nr_cases;
	u8	size, shift;
	bool	is_signed, is_absolute;
};

/* What the loader puts in a word. */
enum typeflow_reloc_kind {
	TYPEFLOW_RELOC_OTHER,
	TYPEFLOW_RELOC_POINTER,		/* the address of its target */
	TYPEFLOW_RELOC_TLS_OFFSET,	/* the target's distance from the thread pointer */
	TYPEFLOW_RELOC_TLS_IN_MODULE,	/* its offset in its own TLS segment */
	TYPEFLOW_RELOC_TLS_DESCRIPTOR,
};

enum kernel_patch_kind {
	KERNEL_PATCH_JUMP_LABEL,	/* a nop or a jump to @target, which may be either */
	KERNEL_PATCH_ALTERNATIVE,	/* @size bytes that @target_size at @target may replace */
	KERNEL_PATCH_FIXUP,		/* a fault goes on at @target, with @regs overwritten */
	KERNEL_PATCH_WARNING,		/* a trap that returns */
};

/* Something that the kernel does to its code at run time. */
struct kernel_patch {
	u64	address, target;
	u32	regs;
	u8	size, target_size;
	u8	kind;
};

#define KERNEL_PATCH_MAX_ENTRY	16

/**
 * struct kernel_patch_table - one of the kernel's lists of struct kernel_patch
 * @section: its name in a module or vmlinux
 * @start: the label at its start, if it has no section
 * @stop: the one at its end
 * @min_entry: the size of an entry varies with the version and the configuration
 * @max_entry: at most KERNEL_PATCH_MAX_ENTRY
 * @parse: add what @entry has beside its first two words, which are the distances
 *	to @address and @target.  Optional.
 */
struct kernel_patch_table {
	const char	*section, *start, *stop;
	u8		kind;
	u8		min_entry, max_entry;
	void		(*parse)(const u8 *entry, u8 size, struct kernel_patch *patch);
};

/**
 * struct typeflow_arch - what an architecture supplies
 * @objfile: its ELF machine, relocation kinds and mapping symbols
 * @sp: the stack pointer
 * @fp: the frame pointer
 * @first_argument: the register of a C function's first
 * @result_address: the register that tells a C function where to put a large result
 * @entry_sp: the stack pointer at a function's entry, from its frame address
 * @stack_alignment: of the frame address
 * @insn_alignment: instructions start at multiples of this
 * @max_insn_length: at most TYPEFLOW_MAX_INSN_LENGTH
 * @call_length: of a direct call
 * @link_regs: those in which a call leaves its return address
 * @link_perf_reg: the same among a sample's registers, or -1
 * @nr_regs: how many general registers it has
 * @perf_regs: the number of each among a sample's registers; NULL if that is its own
 * @flags_perf_reg: that of the flags, if it has @conditions_of
 * @honours_precise_ip: else its PMUs accept any, and skid all the same
 * @has_late_watchpoints: one fires after its access, not before
 * @tag_bits: the top bits of an address that the machine ignores
 * @patch_tables: up to one with no section
 * @decode: the first instruction of @code, which is not empty, into a zeroed @insn
 * @review: optional; amend instructions by their neighbours, before they are linked
 * @update_insn_state: lower an instruction to the operations in ops.h
 * @replay: lower it to those in exact/replay.h
 * @conditions_of: optional; a bit for each enum replay_condition that sampled flags meet
 * @abi_of: the convention of a function; for one with no type, that of the
 *	code around, whose prototype is @caller
 * @follow_stubs: where a call to @address ends up, past PLT entries and veneers
 * @builtin_of: optional; see struct typeflow_callee
 * @find_jump_table: that of an indirect jump, after typeflow__trace()
 * @reloc_kind: of a relocation of a word of data
 * @strip_return_address: optional; the @attempt'th thing that a signed return
 *	address may stand for, or 0 after the last
 * @thread_pointer: its distance from an executable's TLS segment
 * @is_page_array: optional; whether the kernel's array of struct page may start
 *	at @address
 */
struct typeflow_arch {
	const struct objfile_arch	*objfile;
	u8				sp, fp, first_argument, result_address;
	s8				entry_sp;
	u8				stack_alignment;
	u8				insn_alignment, max_insn_length, call_length;
	u32				link_regs;
	int				link_perf_reg;
	u8				nr_regs;
	const u8			*perf_regs;
	u8				flags_perf_reg;
	bool				honours_precise_ip, has_late_watchpoints;
	u64				tag_bits;
	const struct kernel_patch_table	*patch_tables;

	void (*decode)(const struct typeflow_code *code, struct typeflow_insn *insn);
	void (*review)(const struct typeflow_input *input);
	void (*update_insn_state)(struct typeflow *flow, const struct typeflow_insn *insn);
	void (*replay)(struct replay *replay, const struct typeflow_insn *insn);
	u32 (*conditions_of)(u64 flags);
	const struct typeflow_abi *(*abi_of)(const struct typeinfo_prototype *prototype,
					     const struct typeinfo_prototype *caller);
	u64 (*follow_stubs)(struct objfile *binary, u64 address);
	u32 (*builtin_of)(struct objfile *binary, const struct objfile_symbol *symbol);
	bool (*find_jump_table)(struct typeflow *flow, u32 jump, struct typeflow_jump_table *table);
	enum typeflow_reloc_kind (*reloc_kind)(u32 type);
	u64 (*strip_return_address)(u64 address, unsigned int attempt);
	s64 (*thread_pointer)(const struct objfile *binary);
	bool (*is_page_array)(s64 address);
};

#define TYPEFLOW_MAX_INSN_LENGTH	16

/* The convention of a call from @caller to a function of which nothing is known. */
static inline const struct typeflow_abi *
typeflow_arch__usual_abi(const struct typeflow_arch *arch, const struct typeinfo_function *caller)
{
	return arch->abi_of(&(struct typeinfo_prototype) {}, &caller->prototype);
}

static inline const struct objfile_reloc *typeflow__reloc_at(struct objfile *binary, u64 address)
{
	const struct objfile_reloc *reloc;

	return objfile__relocs(binary, address, address + 1, &reloc) ? reloc : NULL;
}

/* Read the pointer at @address, as it is once the binary is loaded. */
bool typeflow_arch__read_pointer(const struct typeflow_arch *arch, struct objfile *binary,
				 u64 address, u64 *pointer);

#endif /* __PERF_TYPEFLOW_ARCH_H */
