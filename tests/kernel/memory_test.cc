// The allocators, register mappings and DMA.
#include <algorithm>
#include <map>
#include <random>

#include "kernel/mm/memory.h"
#include "linux/dma-mapping.h"
#include "linux/platform_device.h"
#include "linux/vmalloc.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

TEST(Vmalloc, AreasOfAnySizeAreDisjointAndAllComeBack) {
  on_board([] {
    const unsigned long before = nr_free_pages();
    std::mt19937 random(1);
    std::map<u8*, size_t> held;
    for (int step = 0; step < 200 || !held.empty(); ++step) {
      if (step < 200 && held.size() < 8 && random() % 3) {
        const size_t size = 1 + random() % (PAGE_SIZE << random() % 13);
        auto* area = static_cast<u8*>(vmalloc(size));
        ASSERT_TRUE(is_vmalloc_addr(area + size - 1) && !virt_addr_valid(area));
        const auto at = held.emplace(area, size).first;
        ASSERT_TRUE(std::next(at) == held.end() || area + size < std::next(at)->first);
        ASSERT_TRUE(at == held.begin() || std::prev(at)->first + std::prev(at)->second < area);
      } else if (!held.empty()) {
        kvfree(held.extract(std::next(held.begin(), random() % held.size())).key());
      }
    }
    EXPECT_EQ(vmalloc(before * PAGE_SIZE), nullptr);
    EXPECT_EQ(nr_free_pages(), before);
  });
}

TEST(Pages, RandomBlocksAreAlignedDisjointAndAllComeBack) {
  on_board({.options = {.checks = false}}, [] {
    const unsigned long before = nr_free_pages();
    std::mt19937 random(1);
    std::map<unsigned long, unsigned> held;
    for (int step = 0; step < 5000 || !held.empty(); ++step) {
      if (step < 5000 && random() % 5 < 3) {
        const unsigned order = random() % 7;
        const unsigned long pfn =
            page_to_pfn(alloc_pages(GFP_KERNEL | (random() % 2 ? __GFP_COMP : 0), order));
        ASSERT_EQ(pfn % BIT(order), 0);
        const auto [at, is_new] = held.emplace(pfn, order);
        ASSERT_TRUE(is_new);
        ASSERT_TRUE(std::next(at) == held.end() || pfn + BIT(order) <= std::next(at)->first);
        ASSERT_TRUE(at == held.begin() || std::prev(at)->first + BIT(std::prev(at)->second) <= pfn);
      } else if (!held.empty()) {
        const auto at = std::next(held.begin(), random() % held.size());
        __free_pages(pfn_to_page(at->first), at->second);
        held.erase(at);
      }
    }
    EXPECT_EQ(nr_free_pages(), before);
    size_t largest_blocks = 0;
    while (alloc_pages(GFP_KERNEL | __GFP_NOWARN, MAX_PAGE_ORDER)) ++largest_blocks;
    EXPECT_GE(largest_blocks + 1, before >> MAX_PAGE_ORDER) << "freed blocks have merged again";
  });
}

TEST(Slab, RandomObjectsKeepTheirContents) {
  on_board([] {
    std::mt19937 random(2);
    std::vector<std::span<u8>> held;
    for (int step = 0; step < 6000; ++step) {
      if (held.empty() || random() % 3) {
        const size_t size = 1 + random() % (1 << random() % 15);
        auto* object = static_cast<u8*>(kzalloc(size, GFP_KERNEL));
        ASSERT_EQ(reinterpret_cast<uintptr_t>(object) % ARCH_KMALLOC_MINALIGN, 0);
        ASSERT_EQ(std::count(object, object + size, 0), size);
        std::ranges::fill(held.emplace_back(object, size), size % 255 + 1);
      } else {
        std::swap(held[random() % held.size()], held.back());
        const size_t size = held.back().size();
        auto* grown = static_cast<u8*>(krealloc(held.back().data(), 2 * size, GFP_KERNEL));
        ASSERT_EQ(std::count(grown, grown + size, size % 255 + 1), size);
        kfree(grown);
        held.pop_back();
      }
    }
    EXPECT_EQ(kmalloc(0, GFP_KERNEL), ZERO_SIZE_PTR);
    EXPECT_EQ(kmalloc(KMALLOC_MAX_SIZE + 1, GFP_KERNEL), nullptr);
    EXPECT_EQ(kcalloc(SIZE_MAX / 2, 4, GFP_KERNEL), nullptr);
  });
}

TEST(Slab, ACacheKeepsWhatItsConstructorSet) {
  on_board([] {
    kmem_cache* cache = kmem_cache_create("numbers", sizeof(long), 256, 0,
                                          [](void* object) { *static_cast<long*>(object) = 7; });
    for (int i = 0; i < 100; ++i) {
      auto* object = static_cast<long*>(kmem_cache_alloc(cache, GFP_KERNEL));
      EXPECT_EQ(*object, 7);
      EXPECT_TRUE(IS_ALIGNED(reinterpret_cast<uintptr_t>(object), 256));
      kmem_cache_free(cache, object);
    }
    kmem_cache_destroy(cache);
  });
}

TEST(Registers, AreReachedThroughMappingsAndClaimedOnce) {
  on_board([] {
    auto* base = static_cast<char*>(ioremap(0x020e'4000, 0x40));
    writel(0x1122'3344, base + 4);
    writeb(0xaa, base + 5);
    EXPECT_EQ(readl(base + 4), 0x1122'aa44);
    EXPECT_EQ(readw(base + 6), 0x1122);
    iounmap(base);
    EXPECT_EQ(request_mem_region(0x020b'4100, 4, "mine"), nullptr) << "enet has it";
    EXPECT_NE(request_mem_region(0x020b'8000, 4, "mine"), nullptr);
    release_mem_region(0x020b'8000, 4);
  });
}

// With the checks off, so that the test may look where a driver must not.
TEST(Dma, TheTwoViewsOfAStreamingBufferAgreeOnlyAfterASync) {
  on_board({.options = {.checks = false}}, [] {
    device* dev = &platform_device_register_simple("dma", 0, nullptr, 0)->dev;
    auto* buffer = static_cast<u8*>(kzalloc(256, GFP_KERNEL));
    buffer[0] = 1;
    const dma_addr_t handle = dma_map_single(dev, buffer, 256, DMA_BIDIRECTIONAL);
    ASSERT_EQ(dma_mapping_error(dev, handle), 0);
    const u8* device_view = soc::Dram::uncached(soc::PhysAddr(handle));
    buffer[1] = 2;
    EXPECT_EQ(device_view[0], 1);
    EXPECT_EQ(device_view[1], 0);
    dma_sync_single_for_device(dev, handle, 256, DMA_BIDIRECTIONAL);
    EXPECT_EQ(device_view[1], 2);

    ASSERT_TRUE(dram->write(soc::PhysAddr(handle), std::vector<u8>(256, 9)));
    EXPECT_EQ(buffer[0], 1);
    dma_sync_single_for_cpu(dev, handle, 64, DMA_BIDIRECTIONAL);
    EXPECT_EQ(buffer[63], 9);
    EXPECT_EQ(buffer[64], 0);
    dma_unmap_single(dev, handle, 256, DMA_BIDIRECTIONAL);
    EXPECT_EQ(buffer[255], 9);
  });
}

TEST(Dma, ASyncBringsTheLinesThatItCoversAndNoOthers) {
  on_board({.options = {.checks = false}}, [] {
    constexpr size_t kSize = 5 * PAGE_SIZE;
    device* dev = &platform_device_register_simple("dma", 0, nullptr, 0)->dev;
    auto* buffer = static_cast<u8*>(kzalloc(kSize, GFP_KERNEL));
    const dma_addr_t handle = dma_map_single(dev, buffer, kSize, DMA_FROM_DEVICE);
    std::vector<u8> in_memory(kSize);
    std::vector<u8> seen(kSize);
    std::mt19937 random(4);
    for (int step = 0; step < 600; ++step) {
      const size_t start = random() % kSize;
      const size_t size = 1 + random() % std::min(kSize - start, step % 3 ? 300 : kSize);
      if (random() % 2) {
        std::fill_n(&in_memory[start], size, step);
        ASSERT_TRUE(dram->write(soc::PhysAddr(handle + start), {&in_memory[start], size}));
      } else {
        dma_sync_single_for_cpu(dev, handle + start, size, DMA_FROM_DEVICE);
        const size_t first = ALIGN_DOWN(start, L1_CACHE_BYTES);
        std::copy_n(&in_memory[first], ALIGN(start + size, L1_CACHE_BYTES) - first, &seen[first]);
      }
      ASSERT_TRUE(std::ranges::equal(seen, std::span(buffer, kSize))) << "step " << step;
    }
  });
}

TEST(Dma, CoherentMemoryNeedsNoSync) {
  on_board([] {
    device* dev = &platform_device_register_simple("dma", 0, nullptr, 0)->dev;
    EXPECT_EQ(dma_set_mask_and_coherent(dev, DMA_BIT_MASK(24)), -EIO);
    dma_addr_t handle = 0;
    auto* memory = static_cast<u8*>(dma_alloc_coherent(dev, 5000, &handle, GFP_KERNEL));
    ASSERT_TRUE(dram->write(soc::PhysAddr(handle + 4999), std::vector<u8>{5}));
    EXPECT_EQ(memory[4998], 0);
    EXPECT_EQ(memory[4999], 5);
    EXPECT_EQ(virt_to_phys(memory + 4999), handle + 4999);
    dma_free_coherent(dev, 5000, memory, handle);
  });
}

}  // namespace
}  // namespace drydock::test
