// SPDX-License-Identifier: GPL-2.0
/*
 * LLVM installs no header of its x86 target, and renumbers opcodes and
 * registers with each release.  So both are told by name, once each.
 */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#if LLVM_VERSION_MAJOR >= 14
#include <llvm/MC/TargetRegistry.h>
#else
#include <llvm/Support/TargetRegistry.h>
#endif
#include <llvm/Support/TargetSelect.h>
#pragma GCC diagnostic pop

#include <atomic>
#include <mutex>
#include "mc.h"

using namespace llvm;

namespace {

const char triple[] = "x86_64-linux-gnu";
const unsigned int intel_syntax = 1;

struct x86_target {
	const Target *target;
	const MCRegisterInfo *reg_info;
	const MCInstrInfo *insn_info;
	const MCSubtargetInfo *subtarget;
	MCContext *context;
	unsigned int flags_reg;
	std::vector<x86_operand> regs;
	std::vector<std::atomic<const x86_form *>> forms;
	/* It has state, so it is used under @lock. */
	MCInstPrinter *printer;
	std::mutex lock;

	x86_target();
	void name_regs();
	void add_implied(ArrayRef<MCPhysReg> implied, x86_operand *first, uint32_t *all);
	const x86_form *form_of(const MCInst &inst);
};

x86_target::x86_target()
{
	std::string error;

	LLVMInitializeX86TargetInfo();
	LLVMInitializeX86TargetMC();
	LLVMInitializeX86Disassembler();
	target = TargetRegistry::lookupTarget(triple, error);
	reg_info = target->createMCRegInfo(triple);
	insn_info = target->createMCInstrInfo();
	subtarget = target->createMCSubtargetInfo(triple, "", "");

	const MCAsmInfo *syntax = target->createMCAsmInfo(*reg_info, triple, MCTargetOptions());

	context = new MCContext(Triple(triple), syntax, reg_info, subtarget);
	printer = target->createMCInstPrinter(Triple(triple), intel_syntax, *syntax, *insn_info,
					      *reg_info);
	forms = decltype(forms)(insn_info->getNumOpcodes());
	name_regs();
}

void x86_target::name_regs()
{
	regs.assign(reg_info->getNumRegs(), { X86_REGISTER, X86_OTHER_REG, 0, false });
	regs[0].reg = X86_NO_REG;

	for (const MCRegisterClass &group : reg_info->regclasses()) {
		StringRef name = reg_info->getRegClassName(&group);
		unsigned int bits;

		if (!name.consume_front("GR") || name.getAsInteger(10, bits))
			continue;
		for (MCPhysReg reg : group)
			regs[reg].size = bits / 8;
	}

	for (unsigned int reg = 1; reg < regs.size(); reg++) {
		StringRef name = reg_info->getName(reg);
		int number = reg_info->getDwarfRegNum(reg, false);

		if (name == "FS" || name == "GS")
			regs[reg].reg = name == "FS" ? X86_FS : X86_GS;
		if (name == "EFLAGS")
			flags_reg = reg;
		regs[reg].is_high = regs[reg].size == 1 && name.back() == 'H';
		if (regs[reg].size != 8 || number < 0 || number > X86_RIP)
			continue;
		for (MCPhysReg part : reg_info->subregs_inclusive(reg))
			regs[part].reg = number;
	}
}

void x86_target::add_implied(ArrayRef<MCPhysReg> implied, x86_operand *first, uint32_t *all)
{
	for (MCPhysReg reg : implied) {
		if (regs[reg].reg >= X86_NR_REGS)
			continue;
		if (!*all)
			*first = regs[reg];
		*all |= 1U << regs[reg].reg;
	}
}

/* Only the text has it. */
uint16_t width_in(StringRef text)
{
	static const struct { const char *name; uint16_t width; } sizes[] = {
		{ "tbyte ptr", 10 }, { "byte ptr", 1 }, { "dword ptr", 4 }, { "qword ptr", 8 },
		{ "xmmword ptr", 16 }, { "ymmword ptr", 32 }, { "zmmword ptr", 64 },
		{ "word ptr", 2 },
	};

	for (const auto &size : sizes) {
		if (text.contains(size.name))
			return size.width;
	}
	return 0;
}

const x86_form *x86_target::form_of(const MCInst &inst)
{
	std::atomic<const x86_form *> &known = forms[inst.getOpcode()];

	if (known)
		return known;

	std::lock_guard<std::mutex> guard(lock);

	if (known)
		return known;

	const MCInstrDesc &desc = insn_info->get(inst.getOpcode());
	const char *mnemonic = printer->getMnemonic(&inst).first;
	x86_form *form = new x86_form();
	std::string text;
	raw_string_ostream stream(text);

	printer->printInst(&inst, 0, "", *subtarget, stream);
	form->width = width_in(stream.str());
	if (mnemonic)
		sscanf(mnemonic, "%23s", form->name);
	form->op = x86_op_named(form->name);
	form->nr_results = desc.getNumDefs();
	form->may_load = desc.mayLoad();
	form->may_store = desc.mayStore();
	form->sets_flags = desc.hasImplicitDefOfPhysReg(flags_reg);
#if LLVM_VERSION_MAJOR >= 16
	add_implied(desc.implicit_uses(), &form->implied_source, &form->reads);
	add_implied(desc.implicit_defs(), &form->implied_result, &form->writes);
#else
	add_implied({ desc.getImplicitUses(), desc.getNumImplicitUses() }, &form->implied_source,
		    &form->reads);
	add_implied({ desc.getImplicitDefs(), desc.getNumImplicitDefs() }, &form->implied_result,
		    &form->writes);
#endif
	known = form;
	return form;
}

} /* namespace */

size_t x86_mc_decode(const uint8_t *bytes, size_t size, struct x86_mc_insn *insn)
{
	/* Never freed, as answers point to the names of its forms. */
	static x86_target *x86 = new x86_target;
	thread_local std::unique_ptr<MCDisassembler> decoder(
		x86->target->createMCDisassembler(*x86->subtarget, *x86->context));
	uint64_t length;
	MCInst inst;

	if (decoder->getInstruction(inst, length, { bytes, size }, 0, nulls()) !=
	    MCDisassembler::Success)
		return 0;

	const MCInstrDesc &desc = x86->insn_info->get(inst.getOpcode());

	insn->nr_operands = desc.getNumOperands();
	if (insn->nr_operands > inst.getNumOperands() || insn->nr_operands > X86_MC_MAX_OPERANDS)
		return 0;

	insn->form = x86->form_of(inst);
	for (unsigned int i = 0; i < insn->nr_operands; i++) {
		const MCOperand &from = inst.getOperand(i);
		auto *to = &insn->operands[i];

		to->in_address = desc.operands().begin()[i].OperandType == MCOI::OPERAND_MEMORY;
		to->value = from.isImm() ? from.getImm() : 0;
		to->as = from.isReg() ? x86->regs[from.getReg()] :
					x86_operand { X86_IMMEDIATE, X86_NO_REG, 0, false };
	}
	return length;
}
