// SPDX-License-Identifier: GPL-2.0
/* An array's bounds move its address into other members, which the flow would believe. */
#include <dwarf.h>
#include "../language.h"

/* Of DWARF 6, and newer than some of the libdw headers in use. */
#define LANG_FORTRAN18	0x2d

const struct language fortran_language = {
	.name = "Fortran",
	.codes = (const u16[]) {
		DW_LANG_Fortran77, DW_LANG_Fortran90, DW_LANG_Fortran95, DW_LANG_Fortran03,
		DW_LANG_Fortran08, LANG_FORTRAN18, 0
	},
	.refusal	= "its Fortran is not supported, and gets no types",
	.convention	= DTYPE_CALL_LOOSE,
};
