/* Checks a uImage, copies its contents to where they belong, and starts them. */
#include "board.h"

#define UIMAGE_MAGIC 0x27051956
#define UIMAGE_ARM   2

/* Its words are big-endian. */
struct uimage {
	uint32_t magic, header_crc, time, size, load, entry, data_crc;
	uint8_t os, architecture, type, compression;
	char name[32];
};

enum problem {
	NONE,
	BAD_MAGIC,
	BAD_HEADER,
	BAD_KIND,
	BAD_DATA
};

/* These pointers are what needs relocating. */
static const char *const volatile explanations[] = {
	[NONE] = "good\n",
	[BAD_MAGIC] = "not a uImage\n",
	[BAD_HEADER] = "its header is damaged\n",
	[BAD_KIND] = "not uncompressed ARM code\n",
	[BAD_DATA] = "its data is damaged\n",
};

static uint32_t big_endian(uint32_t word)
{
	return __builtin_bswap32(word);
}

static uint32_t crc32(uint32_t crc, const void *data, uint32_t size)
{
	crc = ~crc;
	for (const uint8_t *byte = data; size--; byte++) {
		crc ^= *byte;
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
	}
	return ~crc;
}

static enum problem check(const struct uimage *image)
{
	/* The header's CRC is taken with its own field as 0. */
	const uint32_t start[] = { image->magic, 0 };
	uint32_t crc =
		crc32(crc32(0, start, sizeof(start)), &image->time, sizeof(*image) - sizeof(start));

	if (big_endian(image->magic) != UIMAGE_MAGIC)
		return BAD_MAGIC;
	if (big_endian(image->header_crc) != crc)
		return BAD_HEADER;
	if (image->architecture != UIMAGE_ARM || image->compression)
		return BAD_KIND;
	return big_endian(image->data_crc) == crc32(0, image + 1, big_endian(image->size)) ?
		       NONE :
		       BAD_DATA;
}

void load(const struct uimage *image)
{
	extern char _start[];
	enum problem problem = check(image);

	uart_init();
	print("Loader moved to ");
	print_hex((uint32_t)_start);
	print("\nPayload: ");
	print(explanations[problem]);
	if (problem)
		return;

	volatile uint8_t *to = (uint8_t *)big_endian(image->load);
	const uint8_t *from = (const uint8_t *)(image + 1);

	for (uint32_t left = big_endian(image->size); left; left--)
		*to++ = *from++;
	flush();
	__asm__ volatile("mcr p15, 0, r0, c7, c5, 0; dsb; isb" ::: "memory");
	((void (*)(void))big_endian(image->entry))();
}
