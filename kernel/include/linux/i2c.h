/* The I2C bus: an adapter drives it, and each chip on it is a client. All of these may sleep. */
#pragma once
#include "linux/completion.h"
#include "linux/device.h"
#include "linux/of.h"
#include "linux/property.h"
#include "linux/swab.h"

#define I2C_NAME_SIZE	    20
#define I2C_SMBUS_BLOCK_MAX 32

#define I2C_MAX_STANDARD_MODE_FREQ  100000
#define I2C_MAX_FAST_MODE_FREQ	    400000
#define I2C_MAX_FAST_MODE_PLUS_FREQ 1000000

#define I2C_M_RD       0x0001
#define I2C_M_TEN      0x0010 /* The address has ten bits. */
#define I2C_M_RECV_LEN 0x0400 /* The first byte read says how many follow. */
#define I2C_CLIENT_TEN I2C_M_TEN

#define I2C_FUNC_I2C			0x00000001
#define I2C_FUNC_10BIT_ADDR		0x00000002
#define I2C_FUNC_SMBUS_QUICK		0x00010000
#define I2C_FUNC_SMBUS_READ_BYTE	0x00020000
#define I2C_FUNC_SMBUS_WRITE_BYTE	0x00040000
#define I2C_FUNC_SMBUS_READ_BYTE_DATA	0x00080000
#define I2C_FUNC_SMBUS_WRITE_BYTE_DATA	0x00100000
#define I2C_FUNC_SMBUS_READ_WORD_DATA	0x00200000
#define I2C_FUNC_SMBUS_WRITE_WORD_DATA	0x00400000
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
/* What the core can do with plain messages. Unlike Linux's, it has no process call or PEC. */
#define I2C_FUNC_SMBUS_EMUL                                                      \
	(I2C_FUNC_SMBUS_QUICK | I2C_FUNC_SMBUS_BYTE | I2C_FUNC_SMBUS_BYTE_DATA | \
	 I2C_FUNC_SMBUS_WORD_DATA | I2C_FUNC_SMBUS_WRITE_BLOCK_DATA | I2C_FUNC_SMBUS_I2C_BLOCK)

API_BEGIN
struct i2c_adapter;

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
	u32 (*functionality)(struct i2c_adapter *adapter);
};

struct i2c_adapter {
	struct module *owner;
	const struct i2c_algorithm *algo;
	void *algo_data;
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
};

struct i2c_device_id {
	char name[I2C_NAME_SIZE];
	kernel_ulong_t driver_data;
};

struct i2c_driver {
	int (*probe)(struct i2c_client *client);
	void (*remove)(struct i2c_client *client);
	void (*shutdown)(struct i2c_client *client);
	struct device_driver driver;
	const struct i2c_device_id *id_table;
};

struct i2c_board_info {
	char type[I2C_NAME_SIZE];
	unsigned short flags;
	unsigned short addr;
	void *platform_data;
	struct device_node *of_node;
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
int i2c_master_send(const struct i2c_client *client, const char *bytes, int count);
int i2c_master_recv(const struct i2c_client *client, char *bytes, int count);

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

static inline int i2c_check_functionality(struct i2c_adapter *adapter, u32 wanted)
{
	return !(wanted & ~adapter->algo->functionality(adapter));
}
static inline u8 i2c_8bit_addr_from_msg(const struct i2c_msg *msg)
{
	return msg->addr << 1 | (msg->flags & I2C_M_RD);
}
API_END

#define to_i2c_adapter(device)		 container_of(device, struct i2c_adapter, dev)
#define to_i2c_client(device)		 container_of(device, struct i2c_client, dev)
#define to_i2c_driver(drv)		 container_of(drv, struct i2c_driver, driver)
#define i2c_adapter_id(adapter)		 ((adapter)->nr)
#define i2c_get_adapdata(adapter)	 dev_get_drvdata(&(adapter)->dev)
#define i2c_set_adapdata(adapter, data)	 dev_set_drvdata(&(adapter)->dev, data)
#define i2c_get_clientdata(client)	 dev_get_drvdata(&(client)->dev)
#define i2c_set_clientdata(client, data) dev_set_drvdata(&(client)->dev, data)

#define I2C_BOARD_INFO(name, address) .type = name, .addr = (address)
#define i2c_add_driver(driver)	      i2c_register_driver(THIS_MODULE, driver)
#define module_i2c_driver(driver)     module_driver(driver, i2c_add_driver, i2c_del_driver)
