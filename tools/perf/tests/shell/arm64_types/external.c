// SPDX-License-Identifier: GPL-2.0
/* What library.c defines, in the same file or in another. */
#include "library.h"

KEEP long external(void)
{
	elsewhere.x = 1;				/* => T.x */
	return find_t(1)->y;				/* => T.y */
}
