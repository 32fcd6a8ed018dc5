/*
 * The SPI bus. A message is a list of transfers, which run with the chip selected throughout.
 * Buffers may go to DMA, so they must be from kmalloc(). Calls sleep unless they say otherwise.
 */
#pragma once

#include "linux/acpi.h"
#include "linux/completion.h"
#include "linux/device.h"
#include "linux/gpio/consumer.h"
#include "linux/property.h"
#include "linux/scatterlist.h"
#include "linux/slab.h"

/* A device's mode. */
#define SPI_CPHA	   BIT(0)
#define SPI_CPOL	   BIT(1)
#define SPI_CS_HIGH	   BIT(2)
#define SPI_LSB_FIRST	   BIT(3)
#define SPI_3WIRE	   BIT(4)
#define SPI_LOOP	   BIT(5)
#define SPI_NO_CS	   BIT(6)
#define SPI_READY	   BIT(7)
#define SPI_TX_DUAL	   BIT(8)
#define SPI_TX_QUAD	   BIT(9)
#define SPI_RX_DUAL	   BIT(10)
#define SPI_RX_QUAD	   BIT(11)
#define SPI_CS_WORD	   BIT(12)
#define SPI_TX_OCTAL	   BIT(13)
#define SPI_RX_OCTAL	   BIT(14)
#define SPI_3WIRE_HIZ	   BIT(15)
#define SPI_RX_CPHA_FLIP   BIT(16)
#define SPI_MOSI_IDLE_LOW  BIT(17)
#define SPI_MOSI_IDLE_HIGH BIT(18)
#define SPI_NO_RX	   BIT(30)
#define SPI_NO_TX	   BIT(31)
#define SPI_MODE_0	   0
#define SPI_MODE_1	   SPI_CPHA
#define SPI_MODE_2	   SPI_CPOL
#define SPI_MODE_3	   (SPI_CPOL | SPI_CPHA)
#define SPI_MODE_X_MASK	   SPI_MODE_3

/* A controller's flags. For MUST_RX and MUST_TX, the core supplies a buffer where there is none. */
#define SPI_CONTROLLER_HALF_DUPLEX BIT(0)
#define SPI_CONTROLLER_NO_RX	   BIT(1)
#define SPI_CONTROLLER_NO_TX	   BIT(2)
#define SPI_CONTROLLER_MUST_RX	   BIT(3)
#define SPI_CONTROLLER_MUST_TX	   BIT(4)
#define SPI_CONTROLLER_GPIO_SS	   BIT(5) /* set_cs() is called for a GPIO chip select too. */
#define SPI_CONTROLLER_SUSPENDED   BIT(6)

#define SPI_BPW_MASK(bits)		BIT((bits) - 1)
#define SPI_BPW_RANGE_MASK(least, most) GENMASK((most) - 1, (least) - 1)

#define SPI_NBITS_SINGLE 1
#define SPI_NBITS_DUAL	 2
#define SPI_NBITS_QUAD	 4
#define SPI_NBITS_OCTAL	 8

#define SPI_TRANS_FAIL_NO_START                                          \
	BIT(0) /* Its DMA could not start, so it is tried again without. \
		*/
#define SPI_TRANS_FAIL_IO BIT(1)

#define SPI_CS_CNT_MAX 16 /* A device here uses only the first. */

API_BEGIN
struct dma_chan;
struct spi_controller;

enum { SPI_DELAY_UNIT_USECS, SPI_DELAY_UNIT_NSECS, SPI_DELAY_UNIT_SCK };

struct spi_delay {
	u16 value;
	u8 unit;
};

struct spi_device {
	struct device dev;
	struct spi_controller *controller;
	char modalias[SPI_NAME_SIZE];
	u32 mode;
	u32 max_speed_hz;
	u8 bits_per_word;
	bool rt;
	int irq;
	void *controller_state, *controller_data;
	struct spi_delay word_delay, cs_setup, cs_hold, cs_inactive;
	u8 chip_select[SPI_CS_CNT_MAX];
	struct gpio_desc *cs_gpiod[SPI_CS_CNT_MAX];
};

/* What is 0 is taken from the device. */
struct spi_transfer {
	const void *tx_buf;
	void *rx_buf;
	unsigned int len;
	u32 speed_hz, effective_speed_hz;
	u8 bits_per_word;
	unsigned int tx_nbits : 4, rx_nbits : 4;
	/* Deselect the chip for a moment after this, or if it is the last, leave it selected. */
	unsigned int cs_change : 1;
	unsigned int cs_off : 1, dummy_data : 1;
	struct spi_delay delay, cs_change_delay, word_delay;
	struct list_head transfer_list;

	u16 error;
	bool tx_sg_mapped, rx_sg_mapped;
	struct sg_table tx_sg, rx_sg;
	dma_addr_t tx_dma, rx_dma;
};

struct spi_message {
	struct list_head transfers;
	struct spi_device *spi;
	void (*complete)(void *context);
	void *context;
	int status;
	unsigned int frame_length, actual_length;
	/* These are the controller's while it has the message. */
	struct list_head queue;
	void *state, *opt_state;
};

struct spi_driver {
	int (*probe)(struct spi_device *spi);
	void (*remove)(struct spi_device *spi);
	void (*shutdown)(struct spi_device *spi);
	struct device_driver driver;
	const struct spi_device_id *id_table;
};

struct spi_board_info {
	char modalias[SPI_NAME_SIZE];
	const void *platform_data;
	void *controller_data;
	int irq;
	u32 max_speed_hz;
	u16 bus_num, chip_select;
	u32 mode;
};

struct spi_controller {
	struct device dev;
	s16 bus_num; /* -1 for the node's alias, or any. */
	u16 num_chipselect;
	u16 flags, dma_alignment;
	u32 mode_bits, buswidth_override_bits, bits_per_word_mask;
	u32 min_speed_hz, max_speed_hz;
	union {
		bool target; /* It is not the master of its bus. */
		bool slave;
	};
	bool rt, auto_runtime_pm;
	size_t (*max_transfer_size)(struct spi_device *spi);
	size_t (*max_message_size)(struct spi_device *spi);

	/* For each device. */
	int (*setup)(struct spi_device *spi);
	int (*set_cs_timing)(struct spi_device *spi);
	void (*cleanup)(struct spi_device *spi);

	/* Around each message, from the outside in. */
	int (*optimize_message)(struct spi_message *message);
	int (*unoptimize_message)(struct spi_message *message);
	int (*prepare_transfer_hardware)(struct spi_controller *host);
	int (*unprepare_transfer_hardware)(struct spi_controller *host);
	int (*prepare_message)(struct spi_controller *host, struct spi_message *message);
	int (*unprepare_message)(struct spi_controller *host, struct spi_message *message);

	/* One of these three. transfer_one() gives 1 if it will call
	 * spi_finalize_current_transfer(). */
	int (*transfer_one)(struct spi_controller *host, struct spi_device *spi,
			    struct spi_transfer *transfer);
	int (*transfer_one_message)(struct spi_controller *host, struct spi_message *message);
	int (*transfer)(struct spi_device *spi, struct spi_message *message);
	void (*set_cs)(struct spi_device *spi, bool level);
	void (*handle_err)(struct spi_controller *host, struct spi_message *message);
	int (*target_abort)(struct spi_controller *host);
	const struct spi_controller_mem_ops *mem_ops;
	const struct spi_controller_mem_caps *mem_caps;

	/* The core maps the transfers that this accepts. */
	bool (*can_dma)(struct spi_controller *host, struct spi_device *spi,
			struct spi_transfer *transfer);
	struct dma_chan *dma_tx, *dma_rx;
	struct device *dma_map_dev;
	size_t max_dma_len;
	bool fallback;
	void *dummy_tx, *dummy_rx;

	bool use_gpio_descriptors; /* Take the node's "cs-gpios". */
	struct gpio_desc **cs_gpiods;
	s8 unused_native_cs, max_native_cs;

	struct mutex io_mutex, bus_lock_mutex;
	struct list_head queue;
	struct work_struct pump_messages;
	struct spi_message *cur_msg;
	struct completion cur_msg_completion, xfer_completion;
	struct spi_device *selected;
	bool bus_lock_flag, devm_allocated;
};

extern const struct bus_type spi_bus_type;

/* With @size zeroed bytes of driver data. NULL on failure. Unregistering puts one that is not
 * managed. */
struct spi_controller *__spi_alloc_controller(struct device *parent, unsigned int size,
					      bool target);
struct spi_controller *__devm_spi_alloc_controller(struct device *parent, unsigned int size,
						   bool target);
/* Registering also makes a device of each child of dev.of_node. */
int spi_register_controller(struct spi_controller *host);
int devm_spi_register_controller(struct device *dev, struct spi_controller *host);
void spi_unregister_controller(struct spi_controller *host);
/* Lets the queue drain and refuses messages, until it is resumed. */
int spi_controller_suspend(struct spi_controller *host);
int spi_controller_resume(struct spi_controller *host);
/* Any context. */
static inline void spi_finalize_current_transfer(struct spi_controller *host)
{
	complete(&host->xfer_completion);
}
static inline void spi_finalize_current_message(struct spi_controller *host)
{
	complete(&host->cur_msg_completion);
}

static inline struct spi_controller *spi_controller_get(struct spi_controller *host)
{
	return host && get_device(&host->dev) ? host : NULL;
}
static inline void spi_controller_put(struct spi_controller *host)
{
	put_device(host ? &host->dev : NULL);
}

int __spi_register_driver(struct module *owner, struct spi_driver *driver);
/* NULL on failure. */
struct spi_device *spi_new_device(struct spi_controller *host, struct spi_board_info *info);
void spi_unregister_device(struct spi_device *spi);
const struct spi_device_id *spi_get_device_id(const struct spi_device *spi);
const void *spi_get_device_match_data(const struct spi_device *spi);

/* Puts a change to its mode, speed or word size into effect. */
int spi_setup(struct spi_device *spi);
int spi_sync(struct spi_device *spi, struct spi_message *message);
int spi_sync_transfer(struct spi_device *spi, struct spi_transfer *transfers, unsigned int count);
/* Any context. The message's complete() must not sleep. */
int spi_async(struct spi_device *spi, struct spi_message *message);
/* Between these, the bus takes messages only by spi_sync_locked(). */
int spi_bus_lock(struct spi_controller *host);
int spi_bus_unlock(struct spi_controller *host);
int spi_sync_locked(struct spi_device *spi, struct spi_message *message);

int spi_write(struct spi_device *spi, const void *bytes, size_t size);
int spi_read(struct spi_device *spi, void *bytes, size_t size);
/* These copy, so their buffers may be anywhere. The short forms give what they read, or an error.
 */
int spi_write_then_read(struct spi_device *spi, const void *out, unsigned int out_size, void *in,
			unsigned int in_size);
ssize_t spi_w8r8(struct spi_device *spi, u8 command);
ssize_t spi_w8r16(struct spi_device *spi, u8 command);
ssize_t spi_w8r16be(struct spi_device *spi, u8 command);

void spi_message_init_with_transfers(struct spi_message *message, struct spi_transfer *transfers,
				     unsigned int count);
size_t spi_max_message_size(struct spi_device *spi);
size_t spi_max_transfer_size(struct spi_device *spi);
bool spi_is_bpw_supported(struct spi_device *spi, u32 bits);
int spi_delay_to_ns(struct spi_delay *delay, struct spi_transfer *transfer);
int spi_delay_exec(struct spi_delay *delay, struct spi_transfer *transfer);
void spi_transfer_cs_change_delay_exec(struct spi_message *message, struct spi_transfer *transfer);
/* How many milliseconds a transfer can be allowed. */
unsigned int spi_controller_xfer_timeout(struct spi_controller *host,
					 struct spi_transfer *transfer);

static inline void *spi_get_drvdata(const struct spi_device *spi)
{
	return dev_get_drvdata(&spi->dev);
}
static inline void spi_set_drvdata(struct spi_device *spi, void *data)
{
	dev_set_drvdata(&spi->dev, data);
}
API_END

#define spi_alloc_host(parent, size)	       __spi_alloc_controller(parent, size, false)
#define spi_alloc_target(parent, size)	       __spi_alloc_controller(parent, size, true)
#define devm_spi_alloc_host(parent, size)      __devm_spi_alloc_controller(parent, size, false)
#define devm_spi_alloc_target(parent, size)    __devm_spi_alloc_controller(parent, size, true)
#define spi_controller_get_devdata(host)       dev_get_drvdata(&(host)->dev)
#define spi_controller_set_devdata(host, data) dev_set_drvdata(&(host)->dev, data)
#define spi_controller_is_target(host)	       ((host)->target)

#define to_spi_device(device)	   container_of(device, struct spi_device, dev)
#define to_spi_driver(drv)	   container_of(drv, struct spi_driver, driver)
#define spi_register_driver(drv)   __spi_register_driver(THIS_MODULE, drv)
#define spi_unregister_driver(drv) driver_unregister(&(drv)->driver)
#define module_spi_driver(drv)	   module_driver(drv, spi_register_driver, spi_unregister_driver)

#define spi_get_ctldata(spi)		       ((spi)->controller_state)
#define spi_set_ctldata(spi, state)	       ((void)((spi)->controller_state = (state)))
#define spi_get_chipselect(spi, index)	       ((spi)->chip_select[index])
#define spi_set_chipselect(spi, index, number) ((spi)->chip_select[index] = (number))
#define spi_set_csgpiod(spi, index, line)      ((spi)->cs_gpiod[index] = (line))
#define spi_alloc_slave			       spi_alloc_target
#define spi_get_csgpiod(spi, index)	       ((spi)->cs_gpiod[index])
#define spi_is_csgpiod(spi)		       (!!spi_get_csgpiod(spi, 0))

#define spi_message_init(message) spi_message_init_with_transfers(message, NULL, 0)
#define spi_message_add_tail(transfer, message) \
	list_add_tail(&(transfer)->transfer_list, &(message)->transfers)
#define spi_transfer_del(transfer) list_del(&(transfer)->transfer_list)
#define spi_transfer_is_last(host, transfer) \
	list_is_last(&(transfer)->transfer_list, &(host)->cur_msg->transfers)
#define spi_transfer_delay_exec(transfer) spi_delay_exec(&(transfer)->delay, transfer)
#define spi_target_abort(spi)                                           \
	((spi)->controller->target && (spi)->controller->target_abort ? \
		 (spi)->controller->target_abort((spi)->controller) :   \
		 -ENOTSUPP)
