#include "linux/sort.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace drydock {

// A merge sort stays in bounds even if a driver's comparison is not a consistent order.
void sort(void* base, size_t count, size_t size, cmp_func_t compare, swap_func_t exchange) {
  const auto element = [=](size_t index) { return static_cast<char*>(base) + index * size; };
  std::vector<size_t> source(count);
  std::iota(source.begin(), source.end(), 0);
  std::ranges::stable_sort(source,
                           [&](size_t a, size_t b) { return compare(element(b), element(a)) > 0; });
  // Each cycle of the permutation is put right by exchanges along it.
  for (size_t start = 0; start < count; ++start) {
    size_t at = start;
    for (; source[at] != start; at = std::exchange(source[at], at)) {
      if (exchange) {
        exchange(element(at), element(source[at]), static_cast<int>(size));
      } else {
        std::swap_ranges(element(at), element(at) + size, element(source[at]));
      }
    }
    source[at] = at;
  }
}

void* linux_bsearch(const void* key, const void* base, size_t count, size_t size,
                    cmp_func_t compare) {
  return count ? std::bsearch(key, base, count, size, compare) : nullptr;
}

void list_sort(void* priv, list_head* head,
               int (*compare)(void*, const list_head*, const list_head*)) {
  std::vector<list_head*> nodes;
  for (list_head* node = head->next; node != head; node = node->next) nodes.push_back(node);
  std::ranges::stable_sort(
      nodes, [=](const list_head* a, const list_head* b) { return compare(priv, b, a) > 0; });
  for (list_head* node : nodes) list_move_tail(node, head);
}

}  // namespace drydock
