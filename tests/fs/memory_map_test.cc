#include <algorithm>
#include <random>

#include "kernel/core/cpu.h"
#include "kernel/vm/vm.h"
#include "linux/device.h"
#include "linux/dma-mapping.h"
#include "linux/firmware.h"
#include "linux/poll.h"
#include "linux/vmalloc.h"
#include "tests/fs/process.h"

namespace drydock::test {
namespace {

constexpr int kReadWrite = PROT_READ | PROT_WRITE;

long map(size_t pages, int flags, int fd = -1, unsigned long at = 0) {
  return sys_mmap(at, pages * PAGE_SIZE, kReadWrite, flags | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
}

bool poke(unsigned long address, char byte) {
  return !copy_to_user(reinterpret_cast<void*>(address), &byte, 1);
}

int peek(unsigned long address) {
  char byte = 0;
  return copy_from_user(&byte, reinterpret_cast<void*>(address), 1) ? -EFAULT : byte;
}

TEST(MemoryMaps, AgreeWithASimpleModelAndGiveEveryPageBack) {
  in_process([] {
    const unsigned long free_before = nr_free_pages();
    in_child([] {
      constexpr unsigned long kBase = 0x203e0000, kPages = 64;  // It spans two page tables.
      struct Page {
        int prot = -1;
        char byte = 0;
      };
      std::vector<Page> model(kPages);
      std::mt19937 random(1);
      for (int step = 0; step < 20000; ++step) {
        const unsigned long first = random() % kPages,
                            count = 1 + random() % std::min(8UL, kPages - first);
        const unsigned long address = kBase + first * PAGE_SIZE;
        const auto pages = std::span(model).subspan(first, count);
        if (const auto choice = random() % 12; choice == 0) {
          ASSERT_EQ(map(count, MAP_PRIVATE | MAP_FIXED, -1, address), address);
          std::ranges::fill(pages, Page{kReadWrite});
        } else if (choice == 1) {
          ASSERT_EQ(vm_munmap(address, count * PAGE_SIZE), 0);
          std::ranges::fill(pages, Page{});
        } else if (choice == 2) {
          const int prot = std::array{PROT_NONE, PROT_READ, kReadWrite}[random() % 3];
          const auto hole = std::ranges::find(pages, -1, &Page::prot);
          ASSERT_EQ(sys_mprotect(address, count * PAGE_SIZE, prot),
                    hole == pages.end() ? 0 : -ENOMEM);
          std::for_each(pages.begin(), hole, [prot](Page& each) { each.prot = prot; });
        } else if (choice < 7) {
          ASSERT_EQ(poke(address, step % 100), pages[0].prot == kReadWrite);
          if (pages[0].prot == kReadWrite) pages[0].byte = step % 100;
        } else {
          ASSERT_EQ(peek(address), pages[0].prot > 0 ? pages[0].byte : -EFAULT);
        }
      }
    });
    EXPECT_EQ(nr_free_pages(), free_before);
  });
}

TEST(MemoryMaps, AHeapThatGrowsByMprotectStaysOneArea) {
  in_process([] {
    const long heap = sys_mmap(0, 100 * PAGE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (size_t page = 0; page < 99; ++page) {
      ASSERT_EQ(sys_mprotect(heap + page * PAGE_SIZE, PAGE_SIZE, kReadWrite), 0);
      ASSERT_TRUE(poke(heap + page * PAGE_SIZE, 1));
    }
    EXPECT_EQ(cpu.current->mm->map_count, 2);
    EXPECT_EQ(cpu.current->mm->total_vm, 100);
    EXPECT_EQ(peek(heap), 1);
  });
}

TEST(MemoryMaps, AVmallocAreaIsSharedWithAProcessAndOutlivesItsOwner) {
  in_process([] {
    static char* area = static_cast<char*>(vmalloc_user(3 * PAGE_SIZE));
    static const file_operations ops{
        .mmap = [](file*, vm_area_struct* vma) { return remap_vmalloc_range(vma, area, 1); }};
    const int fd = install_file(open_anonymous(S_IFCHR, ops, nullptr, O_RDWR));
    EXPECT_EQ(map(3, MAP_SHARED, fd), -EINVAL);
    const long address = map(2, MAP_SHARED, fd);
    EXPECT_TRUE(poke(address + PAGE_SIZE, 7));
    EXPECT_EQ(area[2 * PAGE_SIZE], 7);
    vfree(area);
    const unsigned long mapped = nr_free_pages();
    EXPECT_EQ(peek(address + PAGE_SIZE), 7);
    vm_munmap(address, 2 * PAGE_SIZE);
    EXPECT_GE(nr_free_pages(), mapped + 2);
  });
}

TEST(MemoryMaps, AChildCopiesPrivatePagesOnWriteAndSharesTheOthers) {
  in_process([] {
    const long own = map(100, MAP_PRIVATE), shared = map(1, MAP_SHARED);
    poke(own, 1);
    EXPECT_EQ(cpu.current->mm->rss, 2);
    in_child([&] {
      const unsigned long free_before = nr_free_pages();
      EXPECT_EQ(peek(own), 1);
      EXPECT_TRUE(poke(own, 2) && poke(shared, 3));
      EXPECT_EQ(nr_free_pages(), free_before - 1);
    });
    EXPECT_EQ(peek(own), 1);
    EXPECT_EQ(peek(shared), 3);
  });
}

TEST(MemoryMaps, AFileMappingIsThePageCache) {
  in_process([] {
    const int fd = sys_open("/tmp/f", O_RDWR | O_CREAT);
    sys_ftruncate(fd, PAGE_SIZE + 1);
    const long shared = map(3, MAP_SHARED, fd), own = map(1, MAP_PRIVATE, fd),
               buffer = map(1, MAP_PRIVATE);
    EXPECT_TRUE(poke(shared, 5));
    EXPECT_EQ(peek(own), 5);
    EXPECT_TRUE(poke(own, 6));
    EXPECT_EQ(sys_read(fd, reinterpret_cast<char*>(buffer), 1), 1);
    EXPECT_EQ(peek(buffer), 5);
    EXPECT_EQ(peek(shared + PAGE_SIZE), 0);
    EXPECT_EQ(peek(shared + 2 * PAGE_SIZE), -EFAULT);
    sys_ftruncate(fd, 1);
    EXPECT_EQ(peek(shared + PAGE_SIZE), -EFAULT);
    EXPECT_EQ(map(1, MAP_SHARED, sys_open("/tmp/f", O_RDONLY)), -EACCES);
  });
}

TEST(MemoryMaps, ADriverMapsItsOwnPage) {
  in_process([] {
    static const file_operations kOps{.mmap = [](file* opened, vm_area_struct* area) {
      return remap_pfn_range(area, area->vm_start, PFN_DOWN(virt_to_phys(opened->private_data)),
                             PAGE_SIZE, area->vm_page_prot);
    }};
    char* memory = reinterpret_cast<char*>(get_zeroed_page(GFP_KERNEL));
    const long mapped =
        map(2, MAP_SHARED, install_file(open_anonymous(S_IFREG, kOps, memory, O_RDWR)));
    EXPECT_TRUE(poke(mapped + 9, 4));
    EXPECT_EQ(memory[9], 4);
    EXPECT_EQ(copy_to_user(reinterpret_cast<char*>(mapped) + PAGE_SIZE - 3, "12345678", 8), 5);
  });
}

TEST(MemoryMaps, CoherentMemoryIsMappedRoundTheCache) {
  in_process([] {
    static device dev{.coherent_dma_mask = DMA_BIT_MASK(32)};
    static dma_addr_t handle;
    static char* const memory =
        static_cast<char*>(dma_alloc_coherent(&dev, PAGE_SIZE, &handle, GFP_KERNEL));
    static const file_operations kOps{.mmap = [](file*, vm_area_struct* area) {
      return dma_mmap_coherent(&dev, area, memory, handle, PAGE_SIZE);
    }};
    const int fd = install_file(open_anonymous(S_IFREG, kOps, nullptr, O_RDWR));
    EXPECT_EQ(map(2, MAP_SHARED, fd), -ENXIO);
    EXPECT_TRUE(poke(map(1, MAP_SHARED, fd), 7));
    EXPECT_EQ(memory[0], 7);
  });
}

TEST(Firmware, ComesFromItsFolderAndNowhereElse) {
  in_process([] {
    sys_mkdir("/lib");
    sys_mkdir("/lib/firmware");
    loff_t pos = 0;
    kernel_write(FileRef(filp_open("/lib/firmware/code", O_WRONLY | O_CREAT, 0644)).get(), "abc", 3,
                 &pos);
    const firmware* loaded = nullptr;
    EXPECT_EQ(request_firmware(&loaded, "other", nullptr), -ENOENT);
    EXPECT_EQ(request_firmware(&loaded, "../firmware/code", nullptr), -EINVAL);
    ASSERT_EQ(request_firmware(&loaded, "code", nullptr), 0);
    EXPECT_EQ(std::string(loaded->data, loaded->data + loaded->size), "abc");
    release_firmware(loaded);
  });
}

TEST(Poll, SleepsUntilAPipeHasDataOrTimeRunsOut) {
  in_process([] {
    int from = 0, to = 0;
    sys_pipe(from, to);
    std::array requests{PollRequest{from, EPOLLIN}};
    const Time start = now();
    EXPECT_EQ(sys_poll(requests, 5ms), 0);
    EXPECT_GE(now() - start, 5ms);
    sys_fork("writer",
             [to] { return sys_write(to, reinterpret_cast<char*>(map(1, MAP_PRIVATE)), 1) != 1; });
    EXPECT_EQ(sys_poll(requests, std::nullopt), 1);
    EXPECT_EQ(requests[0].ready, EPOLLIN);
  });
}

}  // namespace
}  // namespace drydock::test
