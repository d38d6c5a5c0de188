// SPDX-License-Identifier: GPL-2.0
/*
 *	struct channel { struct list tail; struct task waker; };
 *	push(&channel->tail);
 *	wake(&channel->waker);
 *
 * Only the callees touch memory, so no access names the channel.  Two objects that adjoin as two
 * members of a struct do are that struct, if their compile units have just one such.  Not for
 * two objects of one type, which may be an array.
 */
#include "util/typeinfo/layout.h"
#include "util/typeinfo/typeinfo.h"
#include "owners.h"

static void try_peer(struct dtype *peer, void *ctx)
{
	const struct dtype_member *members;
	struct owner *owner = ctx;
	u32 nr;

	if (peer->kind != DTYPE_STRUCT || peer->size <= owner->distance)
		return;

	nr = dtype__members(peer, &members);
	for (u32 i = 0; i < nr; i++) {
		u64 offset = members[i].offset;

		if (dtype__member_size(peer, &members[i]) > owner->distance ||
		    !dtype__contains(peer, offset, owner->first) ||
		    !dtype__contains(peer, offset + owner->distance, owner->second))
			continue;

		owner->is_ambiguous |= owner->type &&
				       (!dtype__same(owner->type, peer) || owner->offset != offset);
		owner->type = peer;
		owner->offset = offset;
	}
}

static void try_peers(struct dtype *type, struct owner *owner)
{
	struct dtype *plain = dtype__plain(type);

	if (plain->info->ops->for_each_peer)
		plain->info->ops->for_each_peer(plain, try_peer, owner);
}

const struct owner *owners__find(struct owners *owners, struct dtype *first, struct dtype *second,
				 u64 distance)
{
	struct owner *owner = owners->at;

	/* The same type from another compile unit has other peers, so compare the pointers. */
	while (owner < owners->at + owners->nr &&
	       (owner->distance != distance || owner->first != first || owner->second != second))
		owner++;
	if (owner == owners->at + OWNERS_MAX_SEARCHES || dtype__same(first, second))
		return NULL;

	if (owner == owners->at + owners->nr) {
		owners->nr++;
		*owner = (struct owner){ .first = first, .second = second, .distance = distance };
		try_peers(first, owner);
		try_peers(second, owner);
	}
	return owner->type && !owner->is_ambiguous ? owner : NULL;
}
