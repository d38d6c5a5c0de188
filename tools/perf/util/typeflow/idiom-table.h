/* SPDX-License-Identifier: GPL-2.0 */
/* One row for each heuristic, in the order in which they are asked.  See idiom.h. */
IDIOM(SOME_PATHS, some_paths)		/* idioms/some-paths.c */
IDIOM(MERGED_USE, merged_use)		/* idioms/merged-use.c */
IDIOM(INDEXED_BASE, indexed_base)	/* idioms/indexed-base.c */
IDIOM(SCOPE_REGISTER, scope_register)	/* idioms/scope-register.c */
IDIOM(SHARED_SLOT, shared_slot)		/* idioms/shared-slot.c */
IDIOM(COPIED_STRUCT, copied_struct)	/* idioms/copied-struct.c */
IDIOM(CAST, cast)			/* idioms/cast.c */
IDIOM(MASKED, masked)			/* idioms/masked.c */
IDIOM(TAGGED_LINK, tagged_link)		/* idioms/tagged-link.c */
IDIOM(NODE_OWNER, node_owner)		/* idioms/node-owner.c */
IDIOM(CONTAINER, container)		/* idioms/container.c */
IDIOM(OTHER_ELEMENT, other_element)	/* idioms/other-element.c */
IDIOM(BIASED_INDEX, biased_index)	/* idioms/biased-index.c */
IDIOM(NEXT_VARIABLE, next_variable)	/* idioms/next-variable.c */
IDIOM(HEADER, header)			/* idioms/header.c */
IDIOM(TABLE_ENTRY, table_entry)		/* idioms/table-entry.c */
IDIOM(PAGE_ARRAY, page_array)		/* idioms/page-array.c */
IDIOM(RUST_CALL, rust_call)		/* idioms/rust-call.c */
IDIOM(CALLBACK, callback)		/* idioms/callback.c */
