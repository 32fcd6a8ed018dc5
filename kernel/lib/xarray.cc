// The XArray, and the IDR and IDA that stand on it.
#include <algorithm>
#include <map>
#include <optional>

#include "kernel/mm/memory.h"
#include "linux/idr.h"

namespace drydock {

struct xarray_contents {
  struct Slot {
    void* entry = nullptr;  // Null for an index that is only reserved.
    unsigned marks = 0;
  };
  std::map<unsigned long, Slot> slots;
  // The runs of taken indices, from last to first, so that finding a free one walks over none.
  std::map<unsigned long, unsigned long> runs;
};

namespace {

using Slot = xarray_contents::Slot;

Slot* find_slot(const xarray& xa, unsigned long index) {
  if (!xa.xa_head) return nullptr;
  const auto found = xa.xa_head->slots.find(index);
  return found == xa.xa_head->slots.end() ? nullptr : &found->second;
}

Slot& take(xarray& xa, unsigned long index) {
  if (Slot* slot = find_slot(xa, index)) return *slot;
  if (!xa.xa_head) xa.xa_head = new xarray_contents;
  auto& runs = xa.xa_head->runs;
  const auto before = index ? runs.extract(index - 1) : decltype(runs.extract(0))();
  const auto after = runs.upper_bound(index);
  const bool joins_next = after != runs.end() && after->second == index + 1;
  runs[joins_next ? after->first : index] = before ? before.mapped() : index;
  return xa.xa_head->slots[index];
}

// The least free index from `first` to `last`.
std::optional<unsigned long> first_free(const xarray& xa, unsigned long first, unsigned long last) {
  if ((xa.xa_flags & XA_FLAGS_ALLOC1) == XA_FLAGS_ALLOC1) first = std::max(first, 1UL);
  if (find_slot(xa, first)) first = xa.xa_head->runs.lower_bound(first)->first + 1;
  return first <= last ? std::optional(first) : std::nullopt;
}

int allocate(xarray& xa, u32& id, void* entry, unsigned long first, unsigned long last, gfp_t gfp) {
  begin_allocation(gfp);
  const std::optional<unsigned long> index = first_free(xa, first, last);
  if (!index) return -EBUSY;
  take(xa, *index).entry = entry;
  id = *index;
  return 0;
}

unsigned long last_before(int end) { return end > 0 ? end - 1 : INT_MAX; }

}  // namespace

void xa_destroy(xarray* xa) { delete std::exchange(xa->xa_head, nullptr); }

void* xa_load(xarray* xa, unsigned long index) {
  const Slot* slot = find_slot(*xa, index);
  return slot ? slot->entry : nullptr;
}

void* xa_erase(xarray* xa, unsigned long index) {
  if (!find_slot(*xa, index)) return nullptr;
  auto& [slots, runs] = *xa->xa_head;
  void* entry = slots.extract(index).mapped().entry;
  const auto run = runs.extract(runs.lower_bound(index));
  if (run.mapped() < index) runs[index - 1] = run.mapped();
  if (index < run.key()) runs[run.key()] = index + 1;
  if (slots.empty()) xa_destroy(xa);
  return entry;
}

void* xa_store(xarray* xa, unsigned long index, void* entry, gfp_t gfp) {
  begin_allocation(gfp);
  if (!entry && !(xa->xa_flags & XA_FLAGS_ALLOC)) return xa_erase(xa, index);
  return std::exchange(take(*xa, index).entry, entry);
}

void* xa_cmpxchg(xarray* xa, unsigned long index, void* expected, void* entry, gfp_t gfp) {
  begin_allocation(gfp);
  void* found = xa_load(xa, index);
  if (found == expected) (entry ? take(*xa, index).entry = entry : xa_erase(xa, index));
  return found;
}

int xa_insert(xarray* xa, unsigned long index, void* entry, gfp_t gfp) {
  begin_allocation(gfp);
  if (find_slot(*xa, index)) return -EBUSY;
  take(*xa, index).entry = entry;
  return 0;
}

int xa_alloc(xarray* xa, u32* id, void* entry, xa_limit limit, gfp_t gfp) {
  if (WARN(!(xa->xa_flags & XA_FLAGS_ALLOC), "xa_alloc() needs XA_FLAGS_ALLOC")) return -EINVAL;
  return allocate(*xa, *id, entry, limit.min, limit.max, gfp);
}

int xa_alloc_cyclic(xarray* xa, u32* id, void* entry, xa_limit limit, u32* next, gfp_t gfp) {
  int result = xa_alloc(xa, id, entry, XA_LIMIT(std::max(*next, limit.min), limit.max), gfp);
  if (result == -EBUSY && !xa_alloc(xa, id, entry, limit, gfp)) result = 1;
  if (result >= 0) *next = *id + 1;
  return result;
}

bool xa_get_mark(xarray* xa, unsigned long index, xa_mark_t mark) {
  const Slot* slot = find_slot(*xa, index);
  return slot && slot->marks >> mark & 1;
}

void xa_set_mark(xarray* xa, unsigned long index, xa_mark_t mark) {
  if (Slot* slot = find_slot(*xa, index)) slot->marks |= 1U << mark;
}

void xa_clear_mark(xarray* xa, unsigned long index, xa_mark_t mark) {
  if (Slot* slot = find_slot(*xa, index)) slot->marks &= ~(1U << mark);
}

void* xa_find(xarray* xa, unsigned long* index, unsigned long last, xa_mark_t filter) {
  if (!xa->xa_head) return nullptr;
  const auto& slots = xa->xa_head->slots;
  for (auto at = slots.lower_bound(*index); at != slots.end() && at->first <= last; ++at) {
    if (!at->second.entry || (filter != XA_PRESENT && !(at->second.marks >> filter & 1))) continue;
    *index = at->first;
    return at->second.entry;
  }
  return nullptr;
}

void* xa_find_after(xarray* xa, unsigned long* index, unsigned long last, xa_mark_t filter) {
  unsigned long next = *index + 1;
  void* entry = next ? xa_find(xa, &next, last, filter) : nullptr;
  if (entry) *index = next;
  return entry;
}

int idr_alloc_u32(idr* idr, void* pointer, u32* id, unsigned long max, gfp_t gfp) {
  return allocate(idr->idr_rt, *id, pointer, std::max(*id, idr->idr_base), max, gfp) ? -ENOSPC : 0;
}

int idr_alloc(idr* idr, void* pointer, int start, int end, gfp_t gfp) {
  if (WARN(start < 0, "idr_alloc() from a negative number")) return -EINVAL;
  u32 id = start;
  const int error = idr_alloc_u32(idr, pointer, &id, last_before(end), gfp);
  return error ? error : static_cast<int>(id);
}

int idr_alloc_cyclic(idr* idr, void* pointer, int start, int end, gfp_t gfp) {
  u32 id = 0;
  const xa_limit limit =
      XA_LIMIT(std::max<u32>(start, idr->idr_base), static_cast<u32>(last_before(end)));
  return xa_alloc_cyclic(&idr->idr_rt, &id, pointer, limit, &idr->idr_next, gfp) < 0
             ? -ENOSPC
             : static_cast<int>(id);
}

void* idr_replace(idr* idr, void* pointer, unsigned long id) {
  Slot* slot = find_slot(idr->idr_rt, id);
  return slot ? std::exchange(slot->entry, pointer) : ERR_PTR(-ENOENT);
}

void* idr_get_next(idr* idr, int* id) {
  unsigned long index = *id;
  void* entry = xa_find(&idr->idr_rt, &index, INT_MAX, XA_PRESENT);
  *id = static_cast<int>(index);
  return entry;
}

int idr_for_each(const idr* idr, int (*visit)(int, void*, void*), void* data) {
  unsigned long index = 0;
  void* entry = nullptr;
  xa_for_each(const_cast<xarray*>(&idr->idr_rt), index, entry) {
    if (const int result = visit(static_cast<int>(index), entry, data)) return result;
  }
  return 0;
}

int ida_alloc_range(ida* ida, unsigned min, unsigned max, gfp_t gfp) {
  u32 id = 0;
  return allocate(ida->xa, id, ida, min, std::min<unsigned>(max, INT_MAX), gfp)
             ? -ENOSPC
             : static_cast<int>(id);
}

void ida_free(ida* ida, unsigned id) {
  WARN(id <= INT_MAX && !xa_erase(&ida->xa, id), "ida_free() of %u, which is not allocated", id);
}

}  // namespace drydock
