// SPDX-License-Identifier: GPL-2.0
/* The quirks of rustc, and of Rust's library. */
#include <dwarf.h>
#include <string.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "rust.h"

static struct dtype *member_plain(struct dtype *plain, u32 index)
{
	return dtype__plain(dtype__member_type(plain, &plain->members[index]));
}

static bool is_named(const struct dtype_member *member, const char *name)
{
	return member->name && !strcmp(member->name, name);
}

static bool has_data(struct dtype *variant)
{
	const struct dtype_member *members;

	if (!dtype__is_aggregate(variant))
		return false;

	for (u32 nr = dtype__members(variant, &members); nr--;) {
		if (dtype__member_size(variant, &members[nr]))
			return true;
	}
	return false;
}

/*
 * An enum is a union of its variants and its tag.  In an Option<Box<T>> the tag is
 * only the niche of the one field, so that field is the better name.  The states of
 * a future have numbers for names.
 */
static void name_variants(struct dtype *plain)
{
	struct dtype_member *members = quirk__edit(plain, 0);
	u32 nr_with_data = 0, nr = 0;

	if (!members)
		return;

	for (u32 i = 0; i < plain->nr_members; i++)
		nr_with_data += members[i].is_variant && has_data(member_plain(plain, i));

	for (u32 i = 0; i < plain->nr_members; i++) {
		struct dtype *type = member_plain(plain, i);

		if (!members[i].is_variant && plain->has_niche && nr_with_data == 1)
			continue;
		if (!members[i].name)
			members[i].name = "tag";
		else if (isdigit(members[i].name[0]) && type && type->tag)
			members[i].name = type->tag;
		members[nr++] = members[i];
	}
	plain->nr_members = nr;
}

static void name_captures(struct dtype *plain)
{
	static const char by_reference[] = "_ref__";

	for (u32 i = 0; i < plain->nr_members; i++) {
		if (strstarts(plain->members[i].name ?: "", by_reference) &&
		    (plain->members != plain->described || quirk__edit(plain, 0)))
			plain->members[i].name += strlen(by_reference);
	}
}

/* What "{closure#0}" has captured is a "{closure_env#0}" beside it. */
struct dtype *rust__captures_of(struct dtype *function)
{
	static const char closure[] = "{closure#";
	struct typeinfo *info = function->info;
	struct dtype *captures;

	if (!strstarts(function->tag ?: "", closure) || !info->ops->scope_of)
		return NULL;

	captures = dtype__plain(quirk__declare(function, info->ops->scope_of(info, function),
					       typeinfo__format(info, "{closure_env#%s",
								function->tag + strlen(closure))));
	return captures && !captures->is_declaration ? captures : NULL;
}

/* The slice that ends a struct is described as one element. */
static void open_tail(struct dtype *plain)
{
	u32 last = plain->nr_members - 1;
	struct dtype *tail = plain->nr_members ? member_plain(plain, last) : NULL;

	if (dtype__size(tail) && quirk__edit(plain, 0))
		plain->members[last].type = quirk__make_array(tail, 0);
}

static bool overflows(struct dtype *plain)
{
	u32 last = plain->nr_members - 1;

	return plain->nr_members &&
	       plain->members[last].offset + dtype__size(member_plain(plain, last)) > plain->size;
}

/* Only the length beside a pointer shows a tail whose first element fits in the padding. */
static struct dtype *find_unsized(struct dtype *pointer)
{
	struct dtype *sized = dtype__plain(dtype__described_target(pointer)), *copy;
	const char *name, *at, *fat = pointer->subject->tag;

	if (sized->kind != DTYPE_STRUCT)
		return sized;

	name = dtype__qualified_name(sized);
	at = strstr(fat, name);
	if (!at || (at > fat && at[-1] == '['))
		return sized;

	copy = quirk__copy(sized);
	if (copy)
		open_tail(copy);
	return copy;
}

static struct dtype *find_vtable(struct dtype *pointer)
{
	static const char * const names[] = { "drop", "size", "align", "methods" };
	struct dtype *object = dtype__plain(dtype__pointee(member_plain(pointer->subject, 0)));
	struct dtype *word = quirk__make_word(pointer, "usize"), *vtable;
	u32 last = ARRAY_SIZE(names) - 1;

	vtable = quirk__make_struct(pointer, typeinfo__format(pointer->info, "vtable for %s",
							      dtype__qualified_name(object)),
				    last * sizeof(u64), ARRAY_SIZE(names));
	for (u32 i = 0; vtable && i <= last; i++) {
		quirk__insert(vtable, (struct dtype_member) {
			.name = names[i], .offset = i * sizeof(u64),
			.type = i == last ? quirk__make_array(word, 0) : word,
		});
	}
	return vtable;
}

static void redirect(struct dtype *plain, u32 index, dtype_finder_t find)
{
	struct dtype *pointer = member_plain(plain, index);

	if (pointer && pointer->kind == DTYPE_POINTER && quirk__edit(plain, 0))
		plain->members[index].type = quirk__redirect(pointer, plain, find);
}

static void reshape_fat_pointer(struct dtype *plain)
{
	if (plain->nr_members != 2 || !plain->tag || !dtype__pointee(member_plain(plain, 0)))
		return;

	if (is_named(&plain->members[0], "data_ptr") && is_named(&plain->members[1], "length"))
		redirect(plain, 0, find_unsized);
	if (is_named(&plain->members[0], "pointer") && is_named(&plain->members[1], "vtable"))
		redirect(plain, 1, find_vtable);
}

static struct dtype *find_argument(struct dtype *pointer)
{
	return dtype__argument(pointer->subject, 0);
}

static struct dtype *find_nothing(struct dtype *pointer __maybe_unused)
{
	return NULL;
}

static void point_to_argument(struct dtype *plain)
{
	quirk__retarget_all(plain, "u8", find_argument);
}

/* What the library shares among all element types points to any of them. */
static void point_to_anything(struct dtype *plain)
{
	quirk__retarget_all(plain, "u8", find_nothing);
}

/* hashbrown points to its control bytes, and has its buckets before them, last to first. */
static struct dtype *find_table(struct dtype *pointer)
{
	struct dtype *bucket = find_argument(pointer), *table;
	u64 size = dtype__size(bucket);

	table = quirk__make_struct(pointer,
				   typeinfo__format(pointer->info, "buckets of %s",
						    dtype__qualified_name(pointer->subject)),
				   size, 2);
	if (!table)
		return NULL;

	quirk__insert(table, (struct dtype_member) {
		.name = "buckets", .type = quirk__make_array(bucket, 1),
	});
	quirk__insert(table, (struct dtype_member) {
		.name = "ctrl", .type = quirk__make_bytes(pointer, 0), .offset = size,
	});
	table->payload = "buckets";
	pointer->target_offset = size;
	return table;
}

static void point_to_table(struct dtype *plain)
{
	quirk__retarget_all(plain, "u8", find_table);
}

static struct dtype *find_bucket(struct dtype *pointer)
{
	struct dtype *bucket = find_argument(pointer);

	pointer->target_offset = dtype__size(bucket);
	return bucket;
}

static void point_past_bucket(struct dtype *plain)
{
	struct dtype *bucket = dtype__plain(dtype__argument(plain, 0));

	if (bucket && bucket->tag)
		quirk__retarget_all(plain, bucket->tag, find_bucket);
}

/* "buf.ptr" says as much as "buf.ptr.pointer.pointer". */
static void unwrap(struct dtype *plain)
{
	struct dtype_member *members = quirk__edit(plain, 0);

	for (u32 i = 0; members && i < plain->nr_members; i++)
		members[i].is_wrapped = true;
}

#define WRAPPER(name)	{ .scope = "core::", .stem = name, .reshape = unwrap }
#define ATOMIC(name)	{ .scope = "core::", .stem = name, .reshape = unwrap, .is_sealed = true }
#define SEALED(name)	{ .scope = "alloc::", .stem = name, .is_sealed = true }
#define SHARED(name, at) { .scope = "alloc::", .stem = name, .payload = at }

static const struct quirk quirks[] = {
	{ .scope = "alloc::",	  .stem = "RawVec",	   .reshape = point_to_argument },
	{ .scope = "alloc::",	  .stem = "RawVecInner",   .reshape = point_to_anything },
	{ .scope = "hashbrown::", .stem = "RawTable",	   .reshape = point_to_table },
	{ .scope = "hashbrown::", .stem = "RawTableInner", .reshape = point_to_anything },
	{ .scope = "hashbrown::", .stem = "Bucket",	   .reshape = point_past_bucket },
	SHARED("ArcInner", "data"), SHARED("RcInner", "value"), SHARED("RcBox", "value"),
	SEALED("String"), SEALED("Arc"), SEALED("Rc"), SEALED("Weak"),
	WRAPPER("Unique"), WRAPPER("NonNull"), WRAPPER("UnsafeCell"), WRAPPER("Cell"),
	WRAPPER("ManuallyDrop"), WRAPPER("MaybeUninit"), WRAPPER("MaybeDangling"),
	WRAPPER("Pin"), WRAPPER("UsizeNoHighBit"),
	ATOMIC("Atomic"), ATOMIC("AtomicBool"), ATOMIC("AtomicPtr"), ATOMIC("AtomicUsize"),
	ATOMIC("AtomicIsize"), ATOMIC("AtomicU8"), ATOMIC("AtomicU16"), ATOMIC("AtomicU32"),
	ATOMIC("AtomicU64"), ATOMIC("AtomicI8"), ATOMIC("AtomicI16"), ATOMIC("AtomicI32"),
	ATOMIC("AtomicI64"),
};

static void reshape(struct dtype *plain)
{
	if (plain->has_variants) {
		name_variants(plain);
		return;
	}

	if (plain->kind == DTYPE_STRUCT && overflows(plain))
		open_tail(plain);
	name_captures(plain);
	reshape_fat_pointer(plain);
	quirk__apply(plain, quirks, ARRAY_SIZE(quirks));
}

static const struct library_type library_types[] = {
	{ "&",			LIBRARY_BORROWS, NULL },
	{ "*const ",		LIBRARY_BORROWS, NULL },
	{ "*mut ",		LIBRARY_BORROWS, NULL },
	{ "core::marker::",	LIBRARY_BORROWS, NULL },
	{ "core::ptr::",	LIBRARY_BORROWS, NULL },
	{ "core::mem::",	LIBRARY_BORROWS, NULL },
	{ "core::num::",	LIBRARY_BORROWS, NULL },
	{ "core::sync::atomic::", LIBRARY_BORROWS, NULL },
	{ "core::",		LIBRARY_HOLDS,
	  " Option Result Cell UnsafeCell RefCell Duration Range Wrapping Pin " },
	{ "alloc::alloc::",	LIBRARY_HOLDS, NULL },
	{ "alloc::boxed::Box<",	LIBRARY_FREES, NULL },
	{ "alloc::",		LIBRARY_FREES,
	  " Vec VecDeque String BTreeMap BTreeSet BinaryHeap Arc Rc Weak " },
	{ "std::",		LIBRARY_HOLDS, " Mutex RwLock Condvar Instant RandomState " },
	{ "std::",		LIBRARY_FREES, " HashMap HashSet PathBuf " },
	{}
};

const struct language rust_language = {
	.name			= "Rust",
	.codes			= (const u16[]) { DW_LANG_Rust, 0 },
	.system_folders		= (const char * const[]) {
		"/rustc/", "/lib/rustlib/", "/usr/src/rustc-", NULL
	},
	.library_types		= library_types,
	.convention		= DTYPE_CALL_LOOSE,
	.layout			= {
		.library = (const char * const[]) {
			"std::", "core::", "alloc::", "hashbrown::", NULL
		},
		.can_change = true, .is_chosen_by_compiler = true,
		.has_alignment = true, .allocator_aligns = true,
	},
	.has_variants		= true,
	.has_whole_names	= true,
	.copies_bytes		= true,
	.hides_destructors	= true,
	.moves_values		= true,
	.merges_functions	= true,
	.byte_name		= "u8",
	.pointer		= { "*const ", "" },
	.array			= { "[", "]" },
	.put_name		= rust__put_name,
	.reshape		= reshape,
	.narrow			= rust__narrow,
};
