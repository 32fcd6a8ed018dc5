/* A buffer that is in several pieces, as a list for DMA. */
#pragma once

#include "linux/dma-mapping.h"

API_BEGIN
struct scatterlist {
	struct page *page;
	unsigned int offset;
	unsigned int length;
	dma_addr_t dma_address;
	bool is_last;
};

struct sg_table {
	struct scatterlist *sgl;
	unsigned int nents; /* Once it is mapped. */
	unsigned int orig_nents;
};

/* Freeing takes one whose allocation has failed. */
int sg_alloc_table(struct sg_table *table, unsigned int count, gfp_t gfp);
void sg_free_table(struct sg_table *table);

#define sg_dma_address(sg) ((sg)->dma_address)
#define sg_dma_len(sg)	   ((sg)->length)

/* Empties @count entries and marks the last as the end. */
void sg_init_table(struct scatterlist *list, unsigned int count);
/* The memory must be from kmalloc() or the page allocator. */
void sg_set_buf(struct scatterlist *sg, const void *buffer, unsigned int length);
void sg_set_page(struct scatterlist *sg, struct page *page, unsigned int length,
		 unsigned int offset);
void sg_init_one(struct scatterlist *sg, const void *buffer, unsigned int length);

static inline void sg_mark_end(struct scatterlist *sg) { sg->is_last = true; }
static inline bool sg_is_last(const struct scatterlist *sg) { return sg->is_last; }
static inline struct scatterlist *sg_next(struct scatterlist *sg)
{
	return sg->is_last ? NULL : sg + 1;
}
static inline struct page *sg_page(const struct scatterlist *sg) { return sg->page; }
static inline void *sg_virt(const struct scatterlist *sg)
{
	return (char *)page_address(sg->page) + sg->offset;
}
static inline dma_addr_t sg_phys(const struct scatterlist *sg)
{
	return page_to_phys(sg->page) + sg->offset;
}
static inline struct scatterlist *sg_last(struct scatterlist *list, unsigned int count)
{
	return list + count - 1;
}
int sg_nents(struct scatterlist *list);
/* How many entries it takes to cover @length bytes, or -EINVAL. */
int sg_nents_for_len(struct scatterlist *list, u64 length);

#define for_each_sg(list, sg, count, i) \
	for ((i) = 0, (sg) = (list); (i) < (count); (i)++, (sg) = sg_next(sg))

/* These return how many bytes they copied. */
size_t sg_copy_from_buffer(struct scatterlist *list, unsigned int count, const void *from,
			   size_t size);
size_t sg_copy_to_buffer(struct scatterlist *list, unsigned int count, void *to, size_t size);

/* As for a single buffer. Mapping gives the number of entries, or 0 on failure. */
unsigned int dma_map_sg(struct device *dev, struct scatterlist *list, int count,
			enum dma_data_direction dir);
void dma_unmap_sg(struct device *dev, struct scatterlist *list, int count,
		  enum dma_data_direction dir);
void dma_sync_sg_for_cpu(struct device *dev, struct scatterlist *list, int count,
			 enum dma_data_direction dir);
void dma_sync_sg_for_device(struct device *dev, struct scatterlist *list, int count,
			    enum dma_data_direction dir);
int dma_map_sgtable(struct device *dev, struct sg_table *table, enum dma_data_direction dir,
		    unsigned long attrs);
API_END

#define dma_unmap_sgtable(dev, table, dir, attrs) \
	dma_unmap_sg(dev, (table)->sgl, (table)->orig_nents, dir)
#define dma_sync_sgtable_for_cpu(dev, table, dir) \
	dma_sync_sg_for_cpu(dev, (table)->sgl, (table)->orig_nents, dir)
#define dma_sync_sgtable_for_device(dev, table, dir) \
	dma_sync_sg_for_device(dev, (table)->sgl, (table)->orig_nents, dir)
#define for_each_sgtable_sg(table, sg, i)     for_each_sg((table)->sgl, sg, (table)->orig_nents, i)
#define for_each_sgtable_dma_sg(table, sg, i) for_each_sg((table)->sgl, sg, (table)->nents, i)
