/* The I2C bus: an adapter drives it, and each chip on it is a client. All of these may sleep. */
#pragma once
#include "linux/acpi.h"
#include "linux/completion.h"
#include "linux/delay.h"
#include "linux/irqdomain.h"
#include "linux/regulator/consumer.h"
#include "linux/device.h"
#include "linux/of.h"
#include "linux/property.h"
#include "linux/swab.h"

#define I2C_SMBUS_BLOCK_MAX 32

#define I2C_MAX_STANDARD_MODE_FREQ   100000
#define I2C_MAX_FAST_MODE_FREQ	     400000
#define I2C_MAX_FAST_MODE_PLUS_FREQ  1000000
#define I2C_MAX_TURBO_MODE_FREQ	     1400000
#define I2C_MAX_HIGH_SPEED_MODE_FREQ 3400000
#define I2C_MAX_ULTRA_FAST_MODE_FREQ 5000000

#define I2C_M_RD       0x0001
#define I2C_M_TEN      0x0010 /* The address has ten bits. */
#define I2C_M_RECV_LEN 0x0400 /* The first byte read says how many follow. */
#define I2C_M_DMA_SAFE 0x0200 /* The buffer is from kmalloc(). */
/* These bend the protocol, where the adapter can. */
#define I2C_M_NO_RD_ACK	   0x0800
#define I2C_M_IGNORE_NAK   0x1000
#define I2C_M_REV_DIR_ADDR 0x2000
#define I2C_M_NOSTART	   0x4000
#define I2C_M_STOP	   0x8000

#define I2C_CLIENT_PEC	 0x04 /* Its SMBus transactions end with a checksum. */
#define I2C_CLIENT_TEN	 I2C_M_TEN
#define I2C_CLIENT_SLAVE 0x20
#define I2C_CLIENT_END	 0xfffeU /* Ends a list of addresses. */

#define I2C_CLASS_HWMON		    BIT(0)
#define I2C_CLASS_DEPRECATED	    BIT(8)
#define I2C_DRV_ACPI_WAIVE_D0_PROBE BIT(0)

/* What an adapter cannot do, or with COMB, that it can do only one message or a certain pair. */
#define I2C_AQ_COMB		    BIT(0)
#define I2C_AQ_COMB_WRITE_FIRST	    BIT(1)
#define I2C_AQ_COMB_READ_SECOND	    BIT(2)
#define I2C_AQ_COMB_SAME_ADDR	    BIT(3)
#define I2C_AQ_COMB_WRITE_THEN_READ GENMASK(3, 0)
#define I2C_AQ_NO_CLK_STRETCH	    BIT(4)
#define I2C_AQ_NO_ZERO_LEN_READ	    BIT(5)
#define I2C_AQ_NO_ZERO_LEN_WRITE    BIT(6)
#define I2C_AQ_NO_ZERO_LEN	    GENMASK(6, 5)
#define I2C_AQ_NO_REP_START	    BIT(7)

#define I2C_FUNC_I2C			0x00000001
#define I2C_FUNC_10BIT_ADDR		0x00000002
#define I2C_FUNC_PROTOCOL_MANGLING	0x00000004
#define I2C_FUNC_SMBUS_PEC		0x00000008
#define I2C_FUNC_NOSTART		0x00000010
#define I2C_FUNC_SLAVE			0x00000020
#define I2C_FUNC_SMBUS_BLOCK_PROC_CALL	0x00008000
#define I2C_FUNC_SMBUS_QUICK		0x00010000
#define I2C_FUNC_SMBUS_READ_BYTE	0x00020000
#define I2C_FUNC_SMBUS_WRITE_BYTE	0x00040000
#define I2C_FUNC_SMBUS_READ_BYTE_DATA	0x00080000
#define I2C_FUNC_SMBUS_WRITE_BYTE_DATA	0x00100000
#define I2C_FUNC_SMBUS_READ_WORD_DATA	0x00200000
#define I2C_FUNC_SMBUS_WRITE_WORD_DATA	0x00400000
#define I2C_FUNC_SMBUS_PROC_CALL	0x00800000
#define I2C_FUNC_SMBUS_READ_BLOCK_DATA	0x01000000
#define I2C_FUNC_SMBUS_WRITE_BLOCK_DATA 0x02000000
#define I2C_FUNC_SMBUS_READ_I2C_BLOCK	0x04000000
#define I2C_FUNC_SMBUS_WRITE_I2C_BLOCK	0x08000000
#define __I2C_FUNC_BOTH(kind)		(I2C_FUNC_SMBUS_READ_##kind | I2C_FUNC_SMBUS_WRITE_##kind)
#define I2C_FUNC_SMBUS_BYTE		__I2C_FUNC_BOTH(BYTE)
#define I2C_FUNC_SMBUS_BYTE_DATA	__I2C_FUNC_BOTH(BYTE_DATA)
#define I2C_FUNC_SMBUS_WORD_DATA	__I2C_FUNC_BOTH(WORD_DATA)
#define I2C_FUNC_SMBUS_BLOCK_DATA	__I2C_FUNC_BOTH(BLOCK_DATA)
#define I2C_FUNC_SMBUS_I2C_BLOCK	__I2C_FUNC_BOTH(I2C_BLOCK)
/* What the core can do with plain messages, and with those if the adapter takes I2C_M_RECV_LEN. */
#define I2C_FUNC_SMBUS_EMUL                                                                      \
	(I2C_FUNC_SMBUS_QUICK | I2C_FUNC_SMBUS_BYTE | I2C_FUNC_SMBUS_BYTE_DATA |                 \
	 I2C_FUNC_SMBUS_WORD_DATA | I2C_FUNC_SMBUS_WRITE_BLOCK_DATA | I2C_FUNC_SMBUS_I2C_BLOCK | \
	 I2C_FUNC_SMBUS_PROC_CALL | I2C_FUNC_SMBUS_PEC)
#define I2C_FUNC_SMBUS_EMUL_ALL \
	(I2C_FUNC_SMBUS_EMUL | I2C_FUNC_SMBUS_READ_BLOCK_DATA | I2C_FUNC_SMBUS_BLOCK_PROC_CALL)

API_BEGIN
struct gpio_desc;
struct i2c_adapter;
struct i2c_board_info;
struct i2c_client;
struct pinctrl;
struct pinctrl_state;

enum { I2C_SMBUS_WRITE, I2C_SMBUS_READ };
enum {
	I2C_SMBUS_QUICK,
	I2C_SMBUS_BYTE,
	I2C_SMBUS_BYTE_DATA,
	I2C_SMBUS_WORD_DATA,
	I2C_SMBUS_PROC_CALL,
	I2C_SMBUS_BLOCK_DATA,
	I2C_SMBUS_I2C_BLOCK_BROKEN,
	I2C_SMBUS_BLOCK_PROC_CALL,
	I2C_SMBUS_I2C_BLOCK_DATA
};
enum { I2C_LOCK_ROOT_ADAPTER = 1, I2C_LOCK_SEGMENT };
enum i2c_alert_protocol { I2C_PROTOCOL_SMBUS_ALERT, I2C_PROTOCOL_SMBUS_HOST_NOTIFY };

/* What another master does to an adapter that acts as a chip. */
enum i2c_slave_event {
	I2C_SLAVE_READ_REQUESTED,
	I2C_SLAVE_WRITE_REQUESTED,
	I2C_SLAVE_READ_PROCESSED,
	I2C_SLAVE_WRITE_RECEIVED,
	I2C_SLAVE_STOP
};
typedef int (*i2c_slave_cb_t)(struct i2c_client *client, enum i2c_slave_event event, u8 *byte);

union i2c_smbus_data {
	u8 byte;
	u16 word;
	u8 block[I2C_SMBUS_BLOCK_MAX + 2]; /* The length comes first. */
};

/* A limit of 0 is none. */
struct i2c_adapter_quirks {
	u64 flags;
	int max_num_msgs;
	u16 max_write_len, max_read_len, max_comb_1st_msg_len, max_comb_2nd_msg_len;
};

struct i2c_timings {
	u32 bus_freq_hz, scl_rise_ns, scl_fall_ns, scl_int_delay_ns, sda_fall_ns, sda_hold_ns,
		digital_filter_width_ns, analog_filter_cutoff_freq_hz;
};

/* How to free a bus that a chip is holding. The node's "scl-gpios" and "sda-gpios" are enough. */
struct i2c_bus_recovery_info {
	int (*recover_bus)(struct i2c_adapter *adapter);
	int (*get_scl)(struct i2c_adapter *adapter);
	void (*set_scl)(struct i2c_adapter *adapter, int level);
	int (*get_sda)(struct i2c_adapter *adapter);
	void (*set_sda)(struct i2c_adapter *adapter, int level);
	int (*get_bus_free)(struct i2c_adapter *adapter);
	void (*prepare_recovery)(struct i2c_adapter *adapter);
	void (*unprepare_recovery)(struct i2c_adapter *adapter);
	struct gpio_desc *scl_gpiod, *sda_gpiod;
	struct pinctrl *pinctrl;
	struct pinctrl_state *pins_default, *pins_gpio;
};

struct i2c_msg {
	u16 addr;
	u16 flags;
	u16 len;
	u8 *buf;
};

struct i2c_algorithm {
	/* One start, the messages with repeated starts between, one stop. Gives @count or an error.
	 */
	union {
		int (*xfer)(struct i2c_adapter *adapter, struct i2c_msg *msgs, int count);
		int (*master_xfer)(struct i2c_adapter *adapter, struct i2c_msg *msgs, int count);
	};
	/* For transfers after interrupts have gone off for good, which are not made here. */
	union {
		int (*xfer_atomic)(struct i2c_adapter *adapter, struct i2c_msg *msgs, int count);
		int (*master_xfer_atomic)(struct i2c_adapter *adapter, struct i2c_msg *msgs,
					  int count);
	};
	int (*smbus_xfer)(struct i2c_adapter *adapter, u16 address, unsigned short flags,
			  char direction, u8 command, int protocol, union i2c_smbus_data *data);
	u32 (*functionality)(struct i2c_adapter *adapter);
	union {
		int (*reg_slave)(struct i2c_client *client);
		int (*reg_target)(struct i2c_client *client);
	};
	union {
		int (*unreg_slave)(struct i2c_client *client);
		int (*unreg_target)(struct i2c_client *client);
	};
};

struct i2c_adapter {
	struct module *owner;
	const struct i2c_algorithm *algo;
	void *algo_data;
	unsigned int KEYWORD(class); /* The kinds of driver that may look for their chips on it. */
	const struct i2c_adapter_quirks *quirks;
	struct i2c_bus_recovery_info *bus_recovery_info;
	bool suspended;
	struct mutex bus_lock;
	int timeout; /* In jiffies; by default, a second. */
	int retries; /* After -EAGAIN. */
	struct device dev;
	int nr;
	char name[48];
	struct completion dev_released;
};

struct i2c_client {
	unsigned short flags;
	unsigned short addr;
	char name[I2C_NAME_SIZE];
	struct i2c_adapter *adapter;
	struct device dev;
	int irq;
	i2c_slave_cb_t slave_cb;
	const struct i2c_driver *detected_by;
	bool made_by_user; /* Through new_device, so delete_device may remove it. */
};

struct i2c_driver {
	int (*probe)(struct i2c_client *client);
	void (*remove)(struct i2c_client *client);
	void (*shutdown)(struct i2c_client *client);
	struct device_driver driver;
	const struct i2c_device_id *id_table;
	/* For an SMBus alert device, which a module may bring. */
	void (*alert)(struct i2c_client *client, enum i2c_alert_protocol protocol,
		      unsigned int data);
	u32 flags;

	/* On adapters of its class, this is asked to name what answers at each of the addresses. */
	unsigned int KEYWORD(class);
	int (*detect)(struct i2c_client *client, struct i2c_board_info *info);
	const unsigned short *address_list;
};

struct i2c_board_info {
	char type[I2C_NAME_SIZE];
	unsigned short flags;
	unsigned short addr;
	void *platform_data;
	struct device_node *of_node;
	struct fwnode_handle *fwnode;
	int irq;
};

extern const struct bus_type i2c_bus_type;

/* Adding also makes a client of each child of dev.of_node. An alias i2cN there fixes the number. */
int i2c_add_adapter(struct i2c_adapter *adapter);
int i2c_add_numbered_adapter(struct i2c_adapter *adapter); /* As adapter->nr, unless that is -1. */
int devm_i2c_add_adapter(struct device *dev, struct i2c_adapter *adapter);
void i2c_del_adapter(struct i2c_adapter *adapter);
/* With a reference, or NULL. */
struct i2c_adapter *i2c_get_adapter(int nr);
void i2c_put_adapter(struct i2c_adapter *adapter);

int i2c_register_driver(struct module *owner, struct i2c_driver *driver);
void i2c_del_driver(struct i2c_driver *driver);

/* ERR_PTR() on failure, and -EBUSY if the address is taken. A dummy is a chip's further address. */
struct i2c_client *i2c_new_client_device(struct i2c_adapter *adapter,
					 const struct i2c_board_info *info);
struct i2c_client *i2c_new_dummy_device(struct i2c_adapter *adapter, u16 address);
struct i2c_client *devm_i2c_new_dummy_device(struct device *dev, struct i2c_adapter *adapter,
					     u16 address);
void i2c_unregister_device(struct i2c_client *client);

/* The entry that has the client's name, or NULL. */
const struct i2c_device_id *i2c_match_id(const struct i2c_device_id *table,
					 const struct i2c_client *client);
const struct i2c_device_id *i2c_client_get_device_id(const struct i2c_client *client);
/* From the driver's of_match_table or, failing that, its id_table. */
const void *i2c_get_match_data(const struct i2c_client *client);

/* These give the number of messages or of bytes, or an error: -ENXIO if no chip answered. */
int i2c_transfer(struct i2c_adapter *adapter, struct i2c_msg *msgs, int count);
int i2c_transfer_buffer_flags(const struct i2c_client *client, char *bytes, int count, u16 flags);
static inline int i2c_master_send(const struct i2c_client *client, const char *bytes, int count)
{
	return i2c_transfer_buffer_flags(client, (char *)bytes, count, 0);
}
static inline int i2c_master_recv(const struct i2c_client *client, char *bytes, int count)
{
	return i2c_transfer_buffer_flags(client, bytes, count, I2C_M_RD);
}

/* The forms with underscores are for a caller that holds the bus. */
static inline void i2c_lock_bus(struct i2c_adapter *adapter, unsigned int flags)
{
	mutex_lock(&adapter->bus_lock);
}
static inline void i2c_unlock_bus(struct i2c_adapter *adapter, unsigned int flags)
{
	mutex_unlock(&adapter->bus_lock);
}
int __i2c_transfer(struct i2c_adapter *adapter, struct i2c_msg *msgs, int count);
s32 __i2c_smbus_xfer(struct i2c_adapter *adapter, u16 address, unsigned short flags, char direction,
		     u8 command, int protocol, union i2c_smbus_data *data);
s32 i2c_smbus_xfer(struct i2c_adapter *adapter, u16 address, unsigned short flags, char direction,
		   u8 command, int protocol, union i2c_smbus_data *data);
u8 i2c_smbus_pec(u8 crc, const u8 *bytes, size_t size);

/* SMBus. A read gives the value or the length, and a write 0. Words go low byte first. */
s32 i2c_smbus_read_byte(const struct i2c_client *client);
s32 i2c_smbus_write_byte(const struct i2c_client *client, u8 value);
s32 i2c_smbus_read_byte_data(const struct i2c_client *client, u8 command);
s32 i2c_smbus_write_byte_data(const struct i2c_client *client, u8 command, u8 value);
s32 i2c_smbus_read_word_data(const struct i2c_client *client, u8 command);
s32 i2c_smbus_write_word_data(const struct i2c_client *client, u8 command, u16 value);
s32 i2c_smbus_read_word_swapped(const struct i2c_client *client, u8 command);
s32 i2c_smbus_write_word_swapped(const struct i2c_client *client, u8 command, u16 value);
/* @length is cut to I2C_SMBUS_BLOCK_MAX. The last also sends it, before the bytes. */
s32 i2c_smbus_read_i2c_block_data(const struct i2c_client *client, u8 command, u8 length,
				  u8 *bytes);
s32 i2c_smbus_write_i2c_block_data(const struct i2c_client *client, u8 command, u8 length,
				   const u8 *bytes);
s32 i2c_smbus_write_block_data(const struct i2c_client *client, u8 command, u8 length,
			       const u8 *bytes);

/* The chip says how many, up to I2C_SMBUS_BLOCK_MAX. */
s32 i2c_smbus_read_block_data(const struct i2c_client *client, u8 command, u8 *bytes);
/* A byte at a time, if the adapter cannot do better. */
s32 i2c_smbus_read_i2c_block_data_or_emulated(const struct i2c_client *client, u8 command,
					      u8 length, u8 *bytes);

/* For an adapter's driver. A buffer that is fit for DMA; NULL if the message is shorter than
 * @threshold. */
u8 *i2c_get_dma_safe_msg_buf(struct i2c_msg *msg, unsigned int threshold);
void i2c_put_dma_safe_msg_buf(u8 *buffer, struct i2c_msg *msg, bool transferred);
void i2c_parse_fw_timings(struct device *dev, struct i2c_timings *timings, bool use_defaults);
int i2c_recover_bus(struct i2c_adapter *adapter);
/* Clocks the bus until the chip lets go of it. */
int i2c_generic_scl_recovery(struct i2c_adapter *adapter);

/* Has the adapter answer at the client's address. Its driver calls i2c_slave_event(). */
int i2c_slave_register(struct i2c_client *client, i2c_slave_cb_t callback);
int i2c_slave_unregister(struct i2c_client *client);
static inline int i2c_slave_event(struct i2c_client *client, enum i2c_slave_event event, u8 *byte)
{
	return client->slave_cb(client, event, byte);
}

/* NULL if it is not one. */
struct i2c_client *i2c_verify_client(struct device *dev);
static inline u32 i2c_get_functionality(struct i2c_adapter *adapter)
{
	return adapter->algo->functionality(adapter);
}
static inline int i2c_check_functionality(struct i2c_adapter *adapter, u32 wanted)
{
	return !(wanted & ~adapter->algo->functionality(adapter));
}
static inline u8 i2c_8bit_addr_from_msg(const struct i2c_msg *msg)
{
	return msg->addr << 1 | (msg->flags & I2C_M_RD);
}

static inline void *i2c_get_clientdata(const struct i2c_client *client)
{
	return dev_get_drvdata(&client->dev);
}
static inline void i2c_set_clientdata(struct i2c_client *client, void *data)
{
	dev_set_drvdata(&client->dev, data);
}
/* Its name in the specification, such as "Fast Mode (400 kHz)". */
const char *i2c_freq_mode_string(u32 hertz);
API_END

#define to_i2c_adapter(device)		container_of(device, struct i2c_adapter, dev)
#define to_i2c_client(device)		container_of(device, struct i2c_client, dev)
#define to_i2c_driver(drv)		container_of(drv, struct i2c_driver, driver)
#define i2c_adapter_id(adapter)		((adapter)->nr)
#define i2c_get_adapdata(adapter)	dev_get_drvdata(&(adapter)->dev)
#define i2c_set_adapdata(adapter, data) dev_set_drvdata(&(adapter)->dev, data)

#define kobj_to_i2c_client(kobj)	    to_i2c_client(kobj_to_dev(kobj))
#define i2c_mark_adapter_suspended(adapter) ((void)((adapter)->suspended = true))
#define i2c_mark_adapter_resumed(adapter)   ((void)((adapter)->suspended = false))
#define i2c_acpi_find_bus_speed(dev)	    0
#define builtin_i2c_driver(driver)	    builtin_driver(driver, i2c_add_driver)
#define I2C_BOARD_INFO(name, address)	    .type = name, .addr = (address)
#define i2c_add_driver(driver)		    i2c_register_driver(THIS_MODULE, driver)
#define module_i2c_driver(driver)	    module_driver(driver, i2c_add_driver, i2c_del_driver)
