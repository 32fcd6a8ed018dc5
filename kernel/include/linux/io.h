/* Memory-mapped registers. An __iomem pointer works only with these accessors. */
#pragma once

#include "linux/err.h"
#include "linux/ioport.h"
#include "linux/mm.h"
#include "asm/barrier.h"

API_BEGIN
/* NULL on failure, as it is for DRAM. Sleeps. */
void __iomem *ioremap(resource_size_t address, size_t size);
void iounmap(volatile void __iomem *base);
void __iomem *devm_ioremap(struct device *dev, resource_size_t address, resource_size_t size);

/* Claims the range as well. Logs a failure and gives an ERR_PTR(). */
void __iomem *devm_ioremap_resource(struct device *dev, const struct resource *res);

/* A write comes after earlier stores to memory, and a read before later loads from it. */
u8 readb(const volatile void __iomem *address);
u16 readw(const volatile void __iomem *address);
u32 readl(const volatile void __iomem *address);
void writeb(u8 value, volatile void __iomem *address);
void writew(u16 value, volatile void __iomem *address);
void writel(u32 value, volatile void __iomem *address);

/* These are ordered only among themselves, not against DMA memory. */
u8 readb_relaxed(const volatile void __iomem *address);
u16 readw_relaxed(const volatile void __iomem *address);
u32 readl_relaxed(const volatile void __iomem *address);
void writeb_relaxed(u8 value, volatile void __iomem *address);
void writew_relaxed(u16 value, volatile void __iomem *address);
void writel_relaxed(u32 value, volatile void __iomem *address);

/* These move @count bytes, halfwords or words through one register, such as a FIFO's. */
void readsb(const volatile void __iomem *port, void *to, size_t count);
void readsw(const volatile void __iomem *port, void *to, size_t count);
void readsl(const volatile void __iomem *port, void *to, size_t count);
void writesb(volatile void __iomem *port, const void *from, size_t count);
void writesw(volatile void __iomem *port, const void *from, size_t count);
void writesl(volatile void __iomem *port, const void *from, size_t count);

/* For a device's own memory. */
void memcpy_fromio(void *to, const volatile void __iomem *from, size_t size);
void memcpy_toio(volatile void __iomem *to, const void *from, size_t size);
void memset_io(volatile void __iomem *to, int byte, size_t size);

/* The bus has 32 bits, so these take the low half and then the high. */
static inline u64 readq(const volatile void __iomem *address)
{
	u64 low = readl(address);

	return low | (u64)readl((const volatile char __iomem *)address + 4) << 32;
}

static inline void writeq(u64 value, volatile void __iomem *address)
{
	writel(value, address);
	writel(value >> 32, (volatile char __iomem *)address + 4);
}

#define lo_hi_readq  readq
#define lo_hi_writeq writeq
API_END

#define __raw_readb  readb_relaxed
#define __raw_readw  readw_relaxed
#define __raw_readl  readl_relaxed
#define __raw_writeb writeb_relaxed
#define __raw_writew writew_relaxed
#define __raw_writel writel_relaxed

#define ioread8			    readb
#define ioread16		    readw
#define ioread32		    readl
#define iowrite8		    writeb
#define iowrite16		    writew
#define iowrite32		    writel
#define ioread8_rep		    readsb
#define ioread16_rep		    readsw
#define ioread32_rep		    readsl
#define iowrite8_rep		    writesb
#define iowrite16_rep		    writesw
#define iowrite32_rep		    writesl
#define ioread16be(address)	    swab16(readw(address))
#define ioread32be(address)	    swab32(readl(address))
#define iowrite16be(value, address) writew(swab16(value), address)
#define iowrite32be(value, address) writel(swab32(value), address)
