// SPDX-License-Identifier: GPL-2.0
/* From a frame of a sample to an instruction of a binary. */
#include "position.h"

enum data_access_result access_position__locate(struct access_position *at,
						const struct typeflow_arch *arch,
						const struct data_access_frame *frame, u64 back)
{
	struct objfile *binary = objfile__of(frame->ms, arch->objfile);

	at->is_second = false;
	at->solver = binary ? access_solver__of(arch, binary) : NULL;
	if (!at->solver)
		return DATA_ACCESS_NO_CODE;

	at->address = objfile__address(binary, frame->ms, frame->ip) - back;
	if (at->address % arch->insn_alignment && at->address + back != OBJFILE_NO_ADDRESS)
		return DATA_ACCESS_NO_INSN;
	if (!access_solver__read_insn(at->solver, at->address, &at->insn))
		return DATA_ACCESS_NO_CODE;
	if (at->insn.is_unknown || objfile__is_data(binary, at->address))
		return DATA_ACCESS_NO_INSN;
	return DATA_ACCESS_TYPED;
}
