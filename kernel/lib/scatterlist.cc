#include "linux/scatterlist.h"

#include <algorithm>
#include <span>

#include "linux/slab.h"

namespace drydock {
namespace {

template <class Copy>
size_t copy_pieces(scatterlist* list, unsigned count, size_t size, Copy copy) {
  size_t done = 0;
  for (scatterlist* sg = list; sg && count-- && done < size; sg = sg_next(sg)) {
    const size_t piece = std::min<size_t>(sg->length, size - done);
    copy(sg_virt(sg), std::exchange(done, done + piece), piece);
  }
  return done;
}

}  // namespace

void sg_init_table(scatterlist* list, unsigned count) {
  std::fill_n(list, count, scatterlist{});
  sg_mark_end(&list[count - 1]);
}

void sg_set_page(scatterlist* sg, page* page, unsigned length, unsigned offset) {
  *sg = {page, offset, length, sg->dma_address, sg->is_last};
}

void sg_set_buf(scatterlist* sg, const void* buffer, unsigned length) {
  WARN(!virt_addr_valid(buffer),
       "puts memory in a scatterlist that is not from kmalloc() or the page allocator");
  sg_set_page(sg, virt_to_page(buffer), length, offset_in_page(buffer));
}

void sg_init_one(scatterlist* sg, const void* buffer, unsigned length) {
  sg_init_table(sg, 1);
  sg_set_buf(sg, buffer, length);
}

int sg_nents(scatterlist* list) {
  int count = 0;
  for (; list; list = sg_next(list)) ++count;
  return count;
}

int sg_nents_for_len(scatterlist* list, u64 length) {
  int count = 0;
  for (u64 covered = 0; covered < length; list = sg_next(list), ++count) {
    if (!list) return -EINVAL;
    covered += list->length;
  }
  return count;
}

int sg_alloc_table(sg_table* table, unsigned count, gfp_t gfp) {
  *table = {};
  if (!count) return -EINVAL;
  auto* list = static_cast<scatterlist*>(kmalloc_array(count, sizeof(scatterlist), gfp));
  if (!list) return -ENOMEM;
  sg_init_table(list, count);
  *table = {list, count, count};
  return 0;
}

void sg_free_table(sg_table* table) { kfree(std::exchange(*table, {}).sgl); }

int dma_map_sgtable(device* dev, sg_table* table, dma_data_direction dir, unsigned long /*attrs*/) {
  table->nents = dma_map_sg(dev, table->sgl, static_cast<int>(table->orig_nents), dir);
  return table->nents ? 0 : -ENOMEM;
}

size_t sg_copy_from_buffer(scatterlist* list, unsigned count, const void* from, size_t size) {
  return copy_pieces(list, count, size, [from](void* piece, size_t at, size_t length) {
    std::memcpy(piece, static_cast<const u8*>(from) + at, length);
  });
}

size_t sg_copy_to_buffer(scatterlist* list, unsigned count, void* to, size_t size) {
  return copy_pieces(list, count, size, [to](void* piece, size_t at, size_t length) {
    std::memcpy(static_cast<u8*>(to) + at, piece, length);
  });
}

unsigned dma_map_sg(device* dev, scatterlist* list, int count, dma_data_direction dir) {
  for (scatterlist& sg : std::span(list, count)) {
    sg.dma_address = dma_map_page(dev, sg.page, sg.offset, sg.length, dir);
    if (!dma_mapping_error(dev, sg.dma_address)) continue;
    dma_unmap_sg(dev, list, static_cast<int>(&sg - list), dir);
    return 0;
  }
  return count;
}

void dma_unmap_sg(device* dev, scatterlist* list, int count, dma_data_direction dir) {
  for (const scatterlist& sg : std::span(list, count))
    dma_unmap_page(dev, sg.dma_address, sg.length, dir);
}

void dma_sync_sg_for_cpu(device* dev, scatterlist* list, int count, dma_data_direction dir) {
  for (const scatterlist& sg : std::span(list, count))
    dma_sync_single_for_cpu(dev, sg.dma_address, sg.length, dir);
}

void dma_sync_sg_for_device(device* dev, scatterlist* list, int count, dma_data_direction dir) {
  for (const scatterlist& sg : std::span(list, count))
    dma_sync_single_for_device(dev, sg.dma_address, sg.length, dir);
}

}  // namespace drydock
