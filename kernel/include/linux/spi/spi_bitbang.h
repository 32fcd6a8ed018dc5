/* For a controller that can only shift one word, or one buffer, at a time. */
#pragma once

#include "linux/spi/spi.h"

#define BITBANG_CS_INACTIVE 0
#define BITBANG_CS_ACTIVE   1

API_BEGIN
/* Shifts a word of @bits, with @half_period_ns between edges, and gives what came back. */
typedef u32 (*spi_bb_txrx_word_fn)(struct spi_device *spi, unsigned int half_period_ns, u32 word,
				   u8 bits, unsigned int flags);

/* It comes first in the controller's driver data. */
struct spi_bitbang {
	struct mutex lock;
	u8 busy, use_dma;
	u16 flags; /* Further mode bits. */
	struct spi_controller *ctlr;
	int (*setup_transfer)(struct spi_device *spi, struct spi_transfer *transfer);
	void (*chipselect)(struct spi_device *spi, int active);
	void (*set_mosi_idle)(struct spi_device *spi);
	int (*set_line_direction)(struct spi_device *spi, bool output);
	/* Either this, which gives the number of bytes, or one of the next for each mode. */
	int (*txrx_bufs)(struct spi_device *spi, struct spi_transfer *transfer);
	spi_bb_txrx_word_fn txrx_word[SPI_MODE_X_MASK + 1];
};

/* Fills in the controller's operations. Starting also registers it. */
int spi_bitbang_init(struct spi_bitbang *bitbang);
int spi_bitbang_start(struct spi_bitbang *bitbang);
void spi_bitbang_stop(struct spi_bitbang *bitbang);
/* The operations that go with txrx_word, for a driver that wraps them. */
int spi_bitbang_setup(struct spi_device *spi);
int spi_bitbang_setup_transfer(struct spi_device *spi, struct spi_transfer *transfer);
void spi_bitbang_cleanup(struct spi_device *spi);
API_END
