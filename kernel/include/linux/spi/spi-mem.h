/* Operations on a serial memory, which a controller may do better than as plain transfers. */
#pragma once

#include "linux/spi/spi.h"

API_BEGIN
enum spi_mem_data_dir { SPI_MEM_NO_DATA, SPI_MEM_DATA_IN, SPI_MEM_DATA_OUT };

/* Four phases, each on @buswidth wires and perhaps at double rate. One of no bytes is left out. */
struct spi_mem_op {
	struct {
		u8 nbytes, buswidth, dtr : 1;
		u16 opcode;
	} cmd;
	struct {
		u8 nbytes, buswidth, dtr : 1;
		u64 val;
	} addr;
	struct {
		u8 nbytes, buswidth, dtr : 1;
	} dummy;
	struct {
		u8 buswidth, dtr : 1, ecc : 1, swap16 : 1;
		enum spi_mem_data_dir dir;
		unsigned int nbytes;
		union {
			void *in;
			const void *out;
		} buf;
	} data;
	unsigned int max_freq;
};

struct spi_mem {
	struct spi_device *spi;
	void *drvpriv;
	const char *name;
};

/* A range of the memory that one kind of operation reaches. */
struct spi_mem_dirmap_info {
	struct spi_mem_op op_tmpl;
	u64 offset, length;
};

struct spi_mem_dirmap_desc {
	struct spi_mem *mem;
	struct spi_mem_dirmap_info info;
	unsigned int nodirmap;
	void *priv;
};

struct spi_controller_mem_ops {
	int (*adjust_op_size)(struct spi_mem *mem, struct spi_mem_op *op);
	bool (*supports_op)(struct spi_mem *mem, const struct spi_mem_op *op);
	/* -EOPNOTSUPP has it done as plain transfers. */
	int (*exec_op)(struct spi_mem *mem, const struct spi_mem_op *op);
	/* These are for calls that Linux's flash layers make, and are never called here. */
	const char *(*get_name)(struct spi_mem *mem);
	int (*dirmap_create)(struct spi_mem_dirmap_desc *map);
	void (*dirmap_destroy)(struct spi_mem_dirmap_desc *map);
	ssize_t (*dirmap_read)(struct spi_mem_dirmap_desc *map, u64 offset, size_t size,
			       void *bytes);
	ssize_t (*dirmap_write)(struct spi_mem_dirmap_desc *map, u64 offset, size_t size,
				const void *bytes);
	int (*poll_status)(struct spi_mem *mem, const struct spi_mem_op *op, u16 mask, u16 match,
			   unsigned long first_delay_us, unsigned long pause_us,
			   unsigned long timeout_ms);
};

struct spi_controller_mem_caps {
	bool dtr, ecc, swap16, per_op_freq;
};

/* Whether the device's mode and the controller's capabilities allow it. */
bool spi_mem_default_supports_op(struct spi_mem *mem, const struct spi_mem_op *op);
bool spi_mem_supports_op(struct spi_mem *mem, const struct spi_mem_op *op);
/* Cuts its data to what one operation can move. */
int spi_mem_adjust_op_size(struct spi_mem *mem, struct spi_mem_op *op);
int spi_mem_exec_op(struct spi_mem *mem, const struct spi_mem_op *op);
API_END
