/*
 * Memory for devices. The cache is not coherent with DMA, so a streaming buffer belongs either to
 * the CPU or to the device, and each sees the other's writes only when it changes hands.
 */
#pragma once

#include "linux/device.h"
#include "linux/mm.h"
#include "linux/sizes.h"

#define DMA_BIT_MASK(bits) (~0ULL >> (64 - (bits)))
#define DMA_MAPPING_ERROR  (~(dma_addr_t)0)

#define DMA_ATTR_WEAK_ORDERING BIT(1)
#define DMA_ATTR_SKIP_CPU_SYNC BIT(5) /* Map or unmap without handing the contents over. */
#define DMA_ATTR_NO_WARN       BIT(8)

API_BEGIN
enum dma_data_direction { DMA_BIDIRECTIONAL, DMA_TO_DEVICE, DMA_FROM_DEVICE, DMA_NONE };

/* Says which addresses the device can reach. -EIO if that leaves out some of DRAM. */
int dma_set_mask(struct device *dev, u64 mask);
int dma_set_coherent_mask(struct device *dev, u64 mask);
int dma_set_mask_and_coherent(struct device *dev, u64 mask);

/* The same, for a device whose bus has given it no mask. */
static inline int dma_coerce_mask_and_coherent(struct device *dev, u64 mask)
{
	dev->dma_mask = &dev->coherent_dma_mask;
	return dma_set_mask_and_coherent(dev, mask);
}

static inline void dma_set_max_seg_size(struct device *dev, unsigned int size)
{
	dev->max_segment_size = size;
}
static inline unsigned int dma_get_max_seg_size(const struct device *dev)
{
	return dev->max_segment_size ? dev->max_segment_size : SZ_64K;
}

/* Zeroed, uncached memory that both sides may use at once, with barriers. NULL on failure. */
void *dma_alloc_coherent(struct device *dev, size_t size, dma_addr_t *handle, gfp_t gfp);
void dma_free_coherent(struct device *dev, size_t size, void *memory, dma_addr_t handle);
void *dmam_alloc_coherent(struct device *dev, size_t size, dma_addr_t *handle, gfp_t gfp);

/* For a driver's mmap(): maps that memory, from the area's vm_pgoff on. -ENXIO if it is too short.
 */
struct vm_area_struct;
int dma_mmap_coherent(struct device *dev, struct vm_area_struct *vma, void *memory,
		      dma_addr_t handle, size_t size);

/* Hands a buffer to the device. Check the result with dma_mapping_error(). Any context. */
dma_addr_t dma_map_single_attrs(struct device *dev, void *buffer, size_t size,
				enum dma_data_direction dir, unsigned long attrs);
dma_addr_t dma_map_page_attrs(struct device *dev, struct page *page, size_t offset, size_t size,
			      enum dma_data_direction dir, unsigned long attrs);
int dma_mapping_error(struct device *dev, dma_addr_t handle);

/* Takes it back for good. The size and direction must be those of the mapping. */
void dma_unmap_single_attrs(struct device *dev, dma_addr_t handle, size_t size,
			    enum dma_data_direction dir, unsigned long attrs);
void dma_unmap_page_attrs(struct device *dev, dma_addr_t handle, size_t size,
			  enum dma_data_direction dir, unsigned long attrs);

/* Pass all or part of a buffer back and forth while it stays mapped. */
void dma_sync_single_for_cpu(struct device *dev, dma_addr_t handle, size_t size,
			     enum dma_data_direction dir);
void dma_sync_single_for_device(struct device *dev, dma_addr_t handle, size_t size,
				enum dma_data_direction dir);
API_END

#define dma_map_single(dev, buffer, size, dir)	 dma_map_single_attrs(dev, buffer, size, dir, 0)
#define dma_unmap_single(dev, handle, size, dir) dma_unmap_single_attrs(dev, handle, size, dir, 0)
#define dma_map_page(dev, page, offset, size, dir) \
	dma_map_page_attrs(dev, page, offset, size, dir, 0)
#define dma_unmap_page(dev, handle, size, dir) dma_unmap_page_attrs(dev, handle, size, dir, 0)
#define dma_sync_single_range_for_cpu(dev, handle, offset, size, dir) \
	dma_sync_single_for_cpu(dev, (handle) + (offset), size, dir)
#define dma_sync_single_range_for_device(dev, handle, offset, size, dir) \
	dma_sync_single_for_device(dev, (handle) + (offset), size, dir)
#define dma_get_cache_alignment() ARCH_DMA_MINALIGN

/* Struct members that remember a mapping until it is unmapped. */
#define DEFINE_DMA_UNMAP_ADDR(name)		dma_addr_t name
#define DEFINE_DMA_UNMAP_LEN(name)		u32 name
#define dma_unmap_addr(holder, name)		((holder)->name)
#define dma_unmap_len				dma_unmap_addr
#define dma_unmap_addr_set(holder, name, value) ((holder)->name = (value))
#define dma_unmap_len_set			dma_unmap_addr_set

#include "linux/scatterlist.h"
