/* SPDX-License-Identifier: GPL-2.0 */
/* The page's source files as strings, for page.c alone. */
#ifndef __PERF_DATA_PROFILE_PAGE_PARTS_H
#define __PERF_DATA_PROFILE_PAGE_PARTS_H

#define PART(file)	".incbin \"util/data-profile/views/page/" file "\"\n"

extern const char data_page__markup[], data_page__style[], data_page__script[];

/* Global, or a linker may give a GOT slot the address of the section. */
asm(".pushsection .rodata\n"
	".globl data_page__markup, data_page__style, data_page__script\n"
	"data_page__markup:\n" PART("page.html") ".byte 0\n"
	"data_page__style:\n" PART("page.css") ".byte 0\n"
	"data_page__script:\n" PART("dom.js") PART("profile.js") PART("picture.js")
	PART("report.js") PART("page.js") ".byte 0\n"
	".popsection");

#endif /* __PERF_DATA_PROFILE_PAGE_PARTS_H */
