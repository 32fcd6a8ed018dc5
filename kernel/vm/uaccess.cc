#include "linux/uaccess.h"

#include <array>

#include "kernel/core/cpu.h"
#include "kernel/lib/format.h"
#include "kernel/mm/memory.h"
#include "kernel/vm/page_table.h"
#include "kernel/vm/vm.h"
#include "linux/slab.h"

namespace drydock {
namespace {

// Where the kernel can reach this user byte, and the rest of its page. Null is a fault.
uint8_t* translate(unsigned long address, bool write) {
  mm_struct* mm = cpu.current->mm;
  if (!mm || address >= TASK_SIZE) return nullptr;
  if (!(get_pte(*mm, address) & (write ? kPteWrite : kPteRead)) &&
      handle_fault(*mm, address, write) != Fault::kNone)
    return nullptr;
  uint8_t* page = bytes_of(get_pte(*mm, address));
  return page ? page + offset_in_page(address) : nullptr;
}

// Calls visit(bytes, done, size) for the part in each page. Gives the number of bytes not reached.
template <class Visit>
size_t for_each_part(const void* user, size_t size, bool write, Visit visit) {
  might_sleep();
  if (!access_ok(user, size)) return size;
  for (size_t done = 0; done < size;) {
    const unsigned long address = reinterpret_cast<unsigned long>(user) + done;
    uint8_t* bytes = translate(address, write);
    if (!bytes) return size - done;
    const size_t part = std::min(size - done, PAGE_SIZE - offset_in_page(address));
    visit(bytes, done, part);
    done += part;
  }
  return 0;
}

void* duplicate(const void* from, size_t size, size_t zeros) {
  void* copy = kzalloc(size_add(size, zeros), GFP_KERNEL);
  if (!copy) return error_pointer(-ENOMEM);
  if (!copy_from_user(copy, from, size)) return copy;
  kfree(copy);
  return error_pointer(-EFAULT);
}

template <class Parse>
int parse_user_text(const char* from, size_t size, Parse parse) {
  std::array<char, 68> text{};  // A sign, 64 binary digits and a newline fit.
  return copy_from_user(text.data(), from, std::min(size, text.size() - 1)) ? -EFAULT
                                                                            : parse(text.data());
}

// `move` gives the number of bytes that it left.
template <class Move>
size_t advance(iov_iter& iter, size_t size, Move move) {
  size = std::min(size, iter.count);
  if (size) size -= move(size);
  if (size) iov_iter_advance(&iter, size);
  return size;
}

}  // namespace

unsigned long copy_to_user(void* to, const void* from, unsigned long size) {
  return for_each_part(to, size, true, [from](uint8_t* bytes, size_t done, size_t part) {
    std::memmove(bytes, static_cast<const char*>(from) + done, part);
  });
}

unsigned long copy_from_user(void* to, const void* from, unsigned long size) {
  char* target = static_cast<char*>(to);
  const size_t left =
      for_each_part(from, size, false, [target](const uint8_t* bytes, size_t done, size_t part) {
        std::memmove(target + done, bytes, part);
      });
  if (left) std::memset(target + size - left, 0, left);
  return left;
}

unsigned long clear_user(void* to, unsigned long size) {
  return for_each_part(to, size, true,
                       [](uint8_t* bytes, size_t, size_t part) { std::memset(bytes, 0, part); });
}

long strncpy_from_user(char* to, const char* from, long size) {
  might_sleep();
  for (long length = 0; length < size; ++length) {
    const uint8_t* byte = translate(reinterpret_cast<unsigned long>(from) + length, false);
    if (!byte) return -EFAULT;
    if (!(to[length] = static_cast<char>(*byte))) return length;
  }
  return std::max(size, 0L);
}

void* memdup_user(const void* from, size_t size) { return duplicate(from, size, 0); }
void* memdup_user_nul(const void* from, size_t size) { return duplicate(from, size, 1); }

int kstrtoint_from_user(const char* from, size_t size, unsigned base, int* result) {
  return parse_user_text(from, size,
                         [=](const char* text) { return kstrtoint(text, base, result); });
}

int kstrtoll_from_user(const char* from, size_t size, unsigned base, long long* result) {
  return parse_user_text(from, size,
                         [=](const char* text) { return kstrtoll(text, base, result); });
}

int kstrtouint_from_user(const char* from, size_t size, unsigned base, unsigned* result) {
  return parse_user_text(from, size,
                         [=](const char* text) { return kstrtouint(text, base, result); });
}

int kstrtoul_from_user(const char* from, size_t size, unsigned base, unsigned long* result) {
  return parse_user_text(from, size,
                         [=](const char* text) { return kstrtoul(text, base, result); });
}

int kstrtobool_from_user(const char* from, size_t size, bool* result) {
  return parse_user_text(from, size, [=](const char* text) { return kstrtobool(text, result); });
}

size_t copy_to_iter(const void* from, size_t size, iov_iter* to) {
  return advance(*to, size, [=](size_t part) -> size_t {
    if (to->user_backed) return copy_to_user(to->base, from, part);
    std::memmove(to->base, from, part);
    return 0;
  });
}

size_t copy_from_iter(void* to, size_t size, iov_iter* from) {
  return advance(*from, size, [=](size_t part) -> size_t {
    // What a fault leaves undone must keep its bytes: `to` may be a page of a file.
    if (from->user_backed) {
      return for_each_part(from->base, part, false,
                           [to](const uint8_t* bytes, size_t done, size_t piece) {
                             std::memmove(static_cast<char*>(to) + done, bytes, piece);
                           });
    }
    std::memmove(to, from->base, part);
    return 0;
  });
}

size_t iov_iter_zero(size_t size, iov_iter* to) {
  return advance(*to, size, [=](size_t part) -> size_t {
    if (to->user_backed) return clear_user(to->base, part);
    std::memset(to->base, 0, part);
    return 0;
  });
}

}  // namespace drydock
