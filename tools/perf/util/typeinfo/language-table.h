/* SPDX-License-Identifier: GPL-2.0 */
/* One row for each language but C.  See language.h. */
LANGUAGE(CXX, cxx)		/* lang/cxx.c */
LANGUAGE(RUST, rust)		/* lang/rust.c */
LANGUAGE(GO, go)		/* lang/go.c */
LANGUAGE(FORTRAN, fortran)	/* lang/fortran.c */
