// The page cache, and the file operations that work through it.
#include <map>

#include "fs/vfs.h"
#include "kernel/core/entries.h"
#include "kernel/lib/format.h"
#include "kernel/sched/scheduler.h"
#include "kernel/vm/vm.h"

namespace drydock {

// It holds one reference to each page.
struct page_index : std::map<pgoff_t, page*> {};

namespace {

// The cache leaves this much to the rest of the kernel.
constexpr unsigned long kReservedPages = 4096;

using PageRef = std::unique_ptr<page, Putter<put_page>>;

DECLARE_WAIT_QUEUE_HEAD(page_unlocked);
unsigned long pages_cached;

bool has(const page& cached, pageflags flag) { return cached.flags & BIT(flag); }

page_index::iterator forget(address_space& mapping, page_index::iterator entry) {
  page* cached = entry->second;
  const auto next = mapping.i_pages->erase(entry);
  --mapping.nrpages;
  --pages_cached;
  --mapping.host->i_sb->s_pages.used;
  cached->mapping = nullptr;
  put_page(cached);
  return next;
}

// Gives back every page that is safely stored and that nobody is using.
void drop_clean_pages() {
  for (const super_block& sb : entries<&super_block::s_list>(superblocks())) {
    for (inode& node : entries<&inode::i_sb_list>(sb.s_inodes)) {
      if (!node.i_data.a_ops->writepage) continue;
      page_index& pages = *node.i_data.i_pages;
      for (auto at = pages.begin(); at != pages.end();) {
        const bool idle = !has(*at->second, PG_dirty) && page_count(at->second) == 1;
        at = idle ? forget(node.i_data, at) : std::next(at);
      }
    }
  }
}

// The page, which may not be up to date. Null if there is no memory.
PageRef find_or_add(address_space& mapping, pgoff_t index) {
  auto found = mapping.i_pages->find(index);
  if (found == mapping.i_pages->end()) {
    if (is_full(mapping.host->i_sb->s_pages)) return nullptr;
    if (nr_free_pages() < kReservedPages) drop_clean_pages();
    const bool may_use_reserve = mapping.a_ops->writepage;
    page* fresh =
        may_use_reserve || nr_free_pages() >= kReservedPages ? alloc_page(GFP_NOFS) : nullptr;
    if (!fresh) return nullptr;
    fresh->mapping = &mapping;
    fresh->index = index;
    found = mapping.i_pages->emplace(index, fresh).first;
    ++mapping.nrpages;
    ++pages_cached;
    ++mapping.host->i_sb->s_pages.used;
  }
  get_page(found->second);
  return PageRef(found->second);
}

int fill(address_space& mapping, page& cached, file* opened) {
  if (has(cached, PG_uptodate)) return 0;
  lock_page(&cached);
  if (!has(cached, PG_uptodate)) {
    if (mapping.a_ops->read_folio && page_offset(&cached) < mapping.host->i_size) {
      if (const int error = mapping.a_ops->read_folio(opened, page_folio(&cached))) return error;
      lock_page(&cached);
    } else {
      std::memset(page_address(&cached), 0, PAGE_SIZE);
      folio_mark_uptodate(page_folio(&cached));
    }
  }
  unlock_page(&cached);
  return has(cached, PG_uptodate) ? 0 : -EIO;
}

char* byte_at(const page& cached, loff_t pos) {
  return static_cast<char*>(page_address(&cached)) + offset_in_page(pos);
}

// Gives the number of bytes that went into the page at `pos`, or an error.
ssize_t write_page(file& opened, loff_t pos, iov_iter& from) {
  address_space& mapping = *opened.f_mapping;
  if (nr_free_pages() < kReservedPages) {
    if (const int error = filemap_write_and_wait(&mapping)) return error;
  }
  const PageRef cached = find_or_add(mapping, PFN_DOWN(pos));
  if (!cached) return -ENOSPC;
  // The kernel's own buffer cannot fault, so what it wholly replaces need not be read first.
  if (!from.user_backed && !offset_in_page(pos) && from.count >= PAGE_SIZE &&
      !has(*cached, PG_locked))
    folio_mark_uptodate(page_folio(cached.get()));
  if (const int error = fill(mapping, *cached, &opened)) return error;
  if (has(*cached, PG_locked)) wait_until(page_unlocked, [&] { return !has(*cached, PG_locked); });
  const size_t done = copy_from_iter(byte_at(*cached, pos), PAGE_SIZE - offset_in_page(pos), &from);
  if (!done) return -EFAULT;
  set_page_dirty(cached.get());
  return static_cast<ssize_t>(done);
}

const vm_operations_struct kFileAreaOps{.fault = filemap_fault};

}  // namespace

const address_space_operations ram_aops{};

void init_mapping(address_space& mapping, inode& host) {
  mapping = {&host, &ram_aops, 0, new page_index};
}

void free_mapping(address_space& mapping) {
  for (auto at = mapping.i_pages->begin(); at != mapping.i_pages->end();) at = forget(mapping, at);
  delete mapping.i_pages;
}

unsigned long cached_pages() { return pages_cached; }

void lock_page(page* page) {
  wait_until(page_unlocked, [page] { return !has(*page, PG_locked); });
  page->flags |= BIT(PG_locked);
}

void unlock_page(page* page) {
  page->flags &= ~BIT(PG_locked);
  wake_up_all(&page_unlocked);
}

bool set_page_dirty(page* page) {
  const bool was_clean = !has(*page, PG_dirty);
  page->flags |= BIT(PG_dirty);
  return was_clean;
}

page* read_mapping_page(address_space* mapping, pgoff_t index, file* file) {
  PageRef cached = find_or_add(*mapping, index);
  const int error = cached ? fill(*mapping, *cached, file) : -ENOMEM;
  return error ? error_pointer(error) : cached.release();
}

std::vector<const page*> unsaved_pages(const address_space& mapping) {
  std::vector<const page*> found;
  for (const auto& [index, cached] : *mapping.i_pages) {
    if (has(*cached, PG_dirty) || (has(*cached, PG_locked) && has(*cached, PG_uptodate)))
      found.push_back(cached);
  }
  return found;
}

int filemap_write_and_wait(address_space* mapping) {
  return write_back_pages(*mapping, 0, ULONG_MAX);
}

int write_back_pages(address_space& mapping, pgoff_t first, pgoff_t end) {
  if (!mapping.a_ops->writepage) return 0;
  int first_error = 0;
  const page_index& pages = *mapping.i_pages;
  for (auto at = pages.lower_bound(first); at != pages.end() && at->first < end;) {
    const auto [index, cached] = *at;
    if (!has(*cached, PG_dirty)) {
      ++at;
      continue;
    }
    // One that is mapped or in use may be written again without notice, so it stays dirty.
    if (page_count(cached) == 1) cached->flags &= ~BIT(PG_dirty);
    get_page(cached);
    const PageRef held(cached);
    lock_page(cached);
    if (!cached->mapping) {
      unlock_page(cached);
    } else if (const int error = mapping.a_ops->writepage(cached, nullptr)) {
      set_page_dirty(cached);
      if (!first_error) first_error = error;
    }
    at = pages.upper_bound(index);
  }
  return first_error;
}

void truncate_inode_pages(address_space* mapping, loff_t start) {
  page_index& pages = *mapping->i_pages;
  unmap_mapping_range(mapping, PAGE_ALIGN(start), 0, true);
  for (page_index::iterator at; (at = pages.lower_bound(PFN_UP(start))) != pages.end();) {
    if (!has(*at->second, PG_locked)) {
      forget(*mapping, at);
      continue;
    }
    // Its transfer must end before the file system gives its blocks to another file.
    get_page(at->second);
    const PageRef held(at->second);
    lock_page(held.get());
    unlock_page(held.get());
  }
  if (const auto last = pages.find(PFN_DOWN(start)); last != pages.end()) {
    std::memset(byte_at(*last->second, start), 0, PAGE_SIZE - offset_in_page(start));
  }
}

ssize_t generic_file_read_iter(kiocb* request, iov_iter* to) {
  address_space* mapping = request->ki_filp->f_mapping;
  const loff_t start = request->ki_pos;
  long error = 0;
  for (loff_t& pos = request->ki_pos; !error && to->count && pos < mapping->host->i_size;) {
    const size_t part =
        std::min<loff_t>(PAGE_SIZE - offset_in_page(pos), mapping->host->i_size - pos);
    size_t done = 0;
    if (!mapping->a_ops->read_folio && !mapping->i_pages->contains(PFN_DOWN(pos))) {
      done = iov_iter_zero(part, to);  // Reading a hole must not fill it.
    } else {
      page* cached = read_mapping_page(mapping, PFN_DOWN(pos), request->ki_filp);
      if ((error = PTR_ERR_OR_ZERO(cached))) break;
      done = copy_to_iter(byte_at(*cached, pos), part, to);
      put_page(cached);
    }
    pos += static_cast<loff_t>(done);
    if (!done) error = -EFAULT;
  }
  return request->ki_pos > start ? request->ki_pos - start : error;
}

ssize_t write_through_cache(kiocb& request, iov_iter& from, loff_t limit) {
  inode& node = *request.ki_filp->f_mapping->host;
  const loff_t start = request.ki_pos;
  from.count = std::min<loff_t>(from.count, limit - start);
  ssize_t done = 0;
  while (from.count && (done = write_page(*request.ki_filp, request.ki_pos, from)) > 0) {
    request.ki_pos += done;
    node.i_size = std::max(node.i_size, request.ki_pos);
  }
  simple_inode_init_ts(&node);
  return request.ki_pos > start ? request.ki_pos - start : done;
}

ssize_t generic_file_write_iter(kiocb* request, iov_iter* from) {
  inode& node = *request->ki_filp->f_mapping->host;
  if (!from->count) return 0;
  const MutexLock lock(node.i_rwsem);
  if (request->ki_filp->f_flags & O_APPEND) request->ki_pos = node.i_size;
  const loff_t limit = node.i_sb->s_maxbytes;
  return request->ki_pos < limit ? write_through_cache(*request, *from, limit) : -EFBIG;
}

vm_fault_t filemap_fault(vm_fault* vmf) {
  file* mapped = vmf->vma->vm_file;
  if (vmf->pgoff >= PFN_UP(mapped->f_mapping->host->i_size)) return VM_FAULT_SIGBUS;
  vmf->page = read_mapping_page(mapped->f_mapping, vmf->pgoff, mapped);
  return IS_ERR(vmf->page) ? VM_FAULT_SIGBUS : 0;
}

int generic_file_mmap(file* /*file*/, vm_area_struct* vma) {
  vma->vm_ops = &kFileAreaOps;
  return 0;
}

int generic_file_fsync(file* file, loff_t /*start*/, loff_t /*end*/, int /*datasync*/) {
  super_block* sb = file->f_mapping->host->i_sb;
  const int error = filemap_write_and_wait(file->f_mapping);
  return std::min(error, sb->s_op->sync_fs ? sb->s_op->sync_fs(sb, 1) : 0);
}

int simple_setattr(mnt_idmap* /*idmap*/, dentry* dentry, iattr* change) {
  inode* node = dentry->d_inode;
  if (!(change->ia_valid & ATTR_SIZE)) return 0;
  truncate_inode_pages(node->i_mapping,
                       std::min(std::exchange(node->i_size, change->ia_size), change->ia_size));
  simple_inode_init_ts(node);
  return 0;
}

}  // namespace drydock
