// SPDX-License-Identifier: GPL-2.0
/* The operation that each of Intel's mnemonics stands for. */
#include <string.h>
#include <linux/kernel.h>
#include "decode.h"

static const char * const names[] = {
	[X86_PREFIX]	= "lock xacquire xrelease",
	[X86_NOP]	= "nop",
	[X86_PREFETCH]	= "prefetch prefetchw prefetchnta prefetcht0 prefetcht1 prefetcht2",
	[X86_LOAD_STATE] = "ldmxcsr vldmxcsr fxrstor fxrstor64 xrstor xrstor64 xrstors xrstors64",
	[X86_STORE_STATE] = "sgdt sidt",
	[X86_MOV]	= "mov movabs movnti",
	[X86_ADD]	= "add",
	[X86_SUB]	= "sub",
	[X86_SBB]	= "sbb",
	[X86_AND]	= "and",
	[X86_OR]	= "or",
	[X86_XOR]	= "xor",
	[X86_MOVZX]	= "movzx",
	[X86_MOVSX]	= "movsx movsxd cdqe cwde",
	[X86_LEA]	= "lea",
	[X86_INC]	= "inc",
	[X86_DEC]	= "dec",
	[X86_NEG]	= "neg",
	[X86_NOT]	= "not",
	[X86_IMUL]	= "imul",
	[X86_SHL]	= "shl",
	[X86_SHR]	= "shr",
	[X86_SAR]	= "sar",
	[X86_CMOV]	= "cmov",
	[X86_SET]	= "set",
	[X86_CMP]	= "cmp",
	[X86_TEST]	= "test",
	[X86_XCHG]	= "xchg",
	[X86_XADD]	= "xadd",
	[X86_CMPXCHG]	= "cmpxchg",
	[X86_PUSH]	= "push pushp push2 push2p pushfq",
	[X86_POP]	= "pop popp pop2 pop2p popfq",
	[X86_LEAVE]	= "leave",
	[X86_ENTER_KERNEL] = "syscall int vmcall vmmcall tdcall",
	[X86_JCC]	= "j jrcxz jecxz xbegin",
	[X86_LOOP]	= "loop loope loopne",
	[X86_JMP]	= "jmp ljmp",
	[X86_CALL]	= "call lcall",
	[X86_RET]	= "ret retf retfq iretq sysretq",
	[X86_UD]	= "ud1 ud2",
	[X86_INT3]	= "int3",
};

u8 x86_op_named(const char *name)
{
	size_t length = strlen(name);

	for (u8 op = 0; op < ARRAY_SIZE(names); op++) {
		for (const char *at = names[op]; at && *at; at += strspn(at, " ")) {
			if (strcspn(at, " ") == length && !strncmp(at, name, length))
				return op;
			at += strcspn(at, " ");
		}
	}
	return X86_OTHER;
}
