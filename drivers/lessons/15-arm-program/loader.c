// SPDX-License-Identifier: GPL-2.0-only
#include <elf.h>
#include <string.h>

#include "loader.h"

static void load_segment(const char *file, char *base, const Elf32_Phdr *segment)
{
	memcpy(base + segment->p_vaddr, file + segment->p_offset, segment->p_filesz);
#ifdef STARTING_POINT
	/* TASK 1 */
#else
	memset(base + segment->p_vaddr + segment->p_filesz, 0,
	       segment->p_memsz - segment->p_filesz);
#endif
}

static void relocate(char *base, const Elf32_Rel *relocation, const Elf32_Sym *symbols,
		     const char *names)
{
	uintptr_t *word = (uintptr_t *)(base + relocation->r_offset);

	switch (ELF32_R_TYPE(relocation->r_info)) {
	case R_ARM_RELATIVE:
#ifdef STARTING_POINT
		(void)word; /* TASK 2 */
#else
		*word += (uintptr_t)base;
#endif
		break;
	case R_ARM_GLOB_DAT:
	case R_ARM_JUMP_SLOT:
#ifdef STARTING_POINT
		/* TASK 3 */
#else
		*word = find_symbol(names + symbols[ELF32_R_SYM(relocation->r_info)].st_name);
#endif
		break;
	}
}

/* The dynamic segment says where the symbols and the two lists of relocations are. */
static void link_library(char *base, const Elf32_Dyn *dynamic)
{
	static const int lists[][2] = { { DT_REL, DT_RELSZ }, { DT_JMPREL, DT_PLTRELSZ } };
	Elf32_Word values[DT_NUM] = { 0 };

	for (; dynamic->d_tag != DT_NULL; dynamic++) {
		if (dynamic->d_tag < DT_NUM)
			values[dynamic->d_tag] = dynamic->d_un.d_val;
	}
	for (int list = 0; list < 2; list++) {
		for (Elf32_Word at = 0; at < values[lists[list][1]]; at += sizeof(Elf32_Rel))
			relocate(base, (Elf32_Rel *)(base + values[lists[list][0]] + at),
				 (Elf32_Sym *)(base + values[DT_SYMTAB]), base + values[DT_STRTAB]);
	}
}

void *load_library(const char *file, char *base)
{
	const Elf32_Ehdr *header = (const Elf32_Ehdr *)file;
	const Elf32_Phdr *segments = (const Elf32_Phdr *)(file + header->e_phoff);

	for (int i = 0; i < header->e_phnum; i++) {
		if (segments[i].p_type == PT_LOAD)
			load_segment(file, base, &segments[i]);
		if (segments[i].p_type == PT_DYNAMIC)
			link_library(base, (Elf32_Dyn *)(base + segments[i].p_vaddr));
	}
	return base + header->e_entry;
}

int count_frames(void **frame, void **outermost)
{
	int count = 0;

#ifdef STARTING_POINT
	/* TASK 4 */
#else
	for (; frame != outermost; frame = frame[-1])
		count++;
#endif
	return count;
}
