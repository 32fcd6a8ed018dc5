// vfat as the VFS sees it. A file has one dentry, under the name that the card has, and one inode.
#include <optional>

#include "fs/vfat/directory.h"
#include "kernel/lib/format.h"
#include "kernel/process/wall_clock.h"
#include "kernel/sched/scheduler.h"
#include "linux/unaligned.h"

namespace drydock::vfat {
namespace {

struct Node {
  inode* parent = nullptr;  // Null for the root, and for a file that has been removed.
  size_t slot = 0;
  Chain chain;
  std::optional<Directory> directory;
};

inode* make_inode(super_block& sb, inode* parent, size_t slot, const Slot& own, Chain chain);

Volume& volume_of(const inode& file) { return *static_cast<Volume*>(file.i_sb->s_fs_info); }
Node& node_of(const inode& file) { return *static_cast<Node*>(file.i_private); }

Directory& directory_of(const inode& dir) {
  Node& node = node_of(dir);
  return node.directory ? *node.directory : node.directory.emplace(volume_of(dir), node.chain);
}

template <class Action>
int attempt(Action action) {
  try {
    action();
    return 0;
  } catch (const Error& error) {
    return error.code;
  }
}

template <class Action>
int locked(const inode& file, Action action) {
  const MutexLock lock(volume_of(file).lock);
  return attempt(action);
}

void set_start(Slot& slot, Cluster first) {
  put_unaligned_le16(first >> 16, &slot[20]);
  put_unaligned_le16(first, &slot[26]);
}

// In UTC. Until the board's clock is set, that is FAT's earliest date: 1 January 1980.
void set_time_written(Slot& slot) {
  constexpr time_t kEarliest = 315'532'800;
  const time_t seconds = std::max<time_t>(time_of_day() / 1s, kEarliest);
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  put_unaligned_le16(parts.tm_hour << 11 | parts.tm_min << 5 | parts.tm_sec / 2, &slot[22]);
  put_unaligned_le16((parts.tm_year - 80) << 9 | (parts.tm_mon + 1) << 5 | parts.tm_mday,
                     &slot[24]);
}

Slot new_slot(u8 attributes, Cluster first, std::string_view name = "") {
  Slot slot{};
  std::fill_n(std::ranges::copy(name, slot.begin()).out, kShortLength - name.size(), ' ');
  slot[kAttributesAt] = attributes;
  set_time_written(slot);
  std::copy_n(&slot[22], 4, &slot[14]);  // When it was made.
  std::copy_n(&slot[24], 2, &slot[18]);  // The day on which it was last used.
  set_start(slot, first);
  return slot;
}

Cluster number_in_dot_dot(const inode& dir) {
  return node_of(dir).parent ? node_of(dir).chain[0] : 0;
}

// Makes the file's clusters and its slot agree with its size, after a change.
void settle(inode& file) {
  Node& node = node_of(file);
  volume_of(file).resize(node.chain, file.i_size);
  if (!node.parent) return;
  Slot own = directory_of(*node.parent).slot(node.slot);
  set_start(own, node.chain.empty() ? 0 : node.chain[0]);
  put_unaligned_le32(file.i_size, &own[28]);
  set_time_written(own);
  directory_of(*node.parent).set_slot(node.slot, own);
}

void extend(inode& file, loff_t size) {
  volume_of(file).resize(node_of(file).chain, size);
  volume_of(file).zero(node_of(file).chain, file.i_size, size);
  file.i_size = size;
  settle(file);
}

std::span<u8> contents_of(const page& cached) {
  const loff_t size =
      std::clamp<loff_t>(cached.mapping->host->i_size - page_offset(&cached), 0, PAGE_SIZE);
  return {static_cast<u8*>(page_address(&cached)), static_cast<size_t>(size)};
}

int read_page(file* /*opened*/, folio* cached) {
  const inode& host = *cached->page.mapping->host;
  std::memset(folio_address(cached), 0, PAGE_SIZE);
  const int error = attempt([&] {
    volume_of(host).read(node_of(host).chain, folio_pos(cached), contents_of(cached->page));
  });
  if (!error) folio_mark_uptodate(cached);
  folio_unlock(cached);
  return error;
}

int write_page(page* cached, writeback_control* /*control*/) {
  const inode& host = *cached->mapping->host;
  const std::span<const u8> contents = contents_of(*cached);
  const int error = contents.empty() ? 0 : attempt([&] {
    volume_of(host).write(node_of(host).chain, page_offset(cached), contents);
  });
  unlock_page(cached);
  return error;
}

// As much is written as there is room for.
ssize_t write_file(kiocb* request, iov_iter* from) {
  inode& host = *request->ki_filp->f_inode;
  if (!from->count) return 0;
  const MutexLock lock(host.i_rwsem);
  const loff_t start = request->ki_pos =
      request->ki_filp->f_flags & O_APPEND ? host.i_size : request->ki_pos;
  if (start >= U32_MAX) return -EFBIG;
  Volume& volume = volume_of(host);
  Chain& chain = node_of(host).chain;
  loff_t end = 0;
  int error = locked(host, [&] {
    volume.check_writable();
    end =
        std::min<size_t>({start + from->count, U32_MAX,
                          volume.size_of(chain) + volume.free_clusters() * volume.cluster_size()});
    if (end <= start) throw Error{-ENOSPC};
    if (start > host.i_size) extend(host, start);
    volume.resize(chain, std::max(end, host.i_size));
  });
  if (error) return error;
  const ssize_t done = write_through_cache(*request, *from, end);
  error = write_back_pages(host.i_data, PFN_DOWN(start), PFN_UP(end));
  error = std::min(error, locked(host, [&] { settle(host); }));
  return error ? error : done;
}

int set_size(mnt_idmap* idmap, dentry* entry, iattr* change) {
  inode& host = *entry->d_inode;
  if (change->ia_size > host.i_size) return locked(host, [&] { extend(host, change->ia_size); });
  simple_setattr(idmap, entry, change);
  return locked(host, [&] { settle(host); });
}

inode* load(inode& dir, size_t number) {
  Volume& volume = volume_of(dir);
  const Slot own = directory_of(dir).slot(number);
  const Cluster first = first_cluster(volume, own);
  const bool is_directory = own[kAttributesAt] & kDirectory;
  Chain chain = first || is_directory ? volume.follow(first) : Chain{};
  if (!is_directory && get_unaligned_le32(&own[28]) > volume.size_of(chain))
    volume.damaged("a file is longer than its clusters");

  return make_inode(*dir.i_sb, &dir, number, own, std::move(chain));
}

dentry* look_up(inode* dir, dentry* entry, unsigned /*flags*/) {
  std::string real_name;
  int error = locked(*dir, [&] {
    const auto* found = directory_of(*dir).find(name_of(*entry));
    if (!found || found->second.name == name_of(*entry))
      return d_add(entry, found ? load(*dir, found->first) : nullptr);
    real_name = found->second.name;
    if (directory_of(*dir).find(real_name) != found)
      volume_of(*dir).damaged("two files have one name");
  });
  DentryRef real;
  if (!error && !real_name.empty()) error = lookup_child(*entry->d_parent, real_name, real);
  return error ? error_pointer(error) : real.release();
}

int create(mnt_idmap* /*idmap*/, inode* dir, dentry* entry, umode_t /*mode*/, bool /*exclusive*/) {
  return locked(*dir, [&] {
    d_add(entry, load(*dir, directory_of(*dir).add(name_of(*entry), new_slot(kArchive, 0))));
  });
}

int make_directory(mnt_idmap* /*idmap*/, inode* dir, dentry* entry, umode_t /*mode*/) {
  Volume& volume = volume_of(*dir);
  Chain chain;
  const int error = locked(*dir, [&] {
    volume.resize(chain, 1);
    volume.zero(chain, 0, volume.cluster_size());
    volume.write(chain, 0, new_slot(kDirectory, chain[0], "."));
    volume.write(chain, sizeof(Slot), new_slot(kDirectory, number_in_dot_dot(*dir), ".."));
    d_add(entry,
          load(*dir, directory_of(*dir).add(name_of(*entry), new_slot(kDirectory, chain[0]))));
  });
  if (error) locked(*dir, [&] { volume.resize(chain, 0); });
  return error;
}

// Its clusters stay until it is no longer open.
void orphan(inode& file) {
  node_of(file).parent = nullptr;
  set_nlink(&file, 0);
}

void check_empty(const inode& file) {
  if (S_ISDIR(file.i_mode) && !directory_of(file).entries().empty()) throw Error{-ENOTEMPTY};
}

int remove(inode* dir, dentry* entry) {
  return locked(*dir, [&] {
    check_empty(*entry->d_inode);
    directory_of(*dir).remove(node_of(*entry->d_inode).slot);
    orphan(*entry->d_inode);
  });
}

int rename(mnt_idmap* /*idmap*/, inode* from_dir, dentry* from, inode* to_dir, dentry* to,
           unsigned /*flags*/) {
  return locked(*from_dir, [&] {
    Node& node = node_of(*from->d_inode);
    Directory& target = directory_of(*to_dir);
    Slot own = directory_of(*from_dir).slot(node.slot);
    size_t number = 0;
    if (to->d_inode) {  // Taking over its slots needs no room.
      check_empty(*to->d_inode);
      const Slot replaced = target.slot(number = node_of(*to->d_inode).slot);
      std::copy_n(replaced.begin(), kShortLength, own.begin());
      own[kCaseAt] = replaced[kCaseAt];
      target.set_slot(number, own);
      orphan(*to->d_inode);
    } else {
      number = target.add(name_of(*to), own);
    }
    directory_of(*from_dir).remove(std::exchange(node.slot, number));
    node.parent = to_dir;
    if (S_ISDIR(from->d_inode->i_mode))
      volume_of(*to_dir).write(node.chain, sizeof(Slot),
                               new_slot(kDirectory, number_in_dot_dot(*to_dir), ".."));
  });
}

int list(file* opened, dir_context* context) {
  if (!dir_emit_dots(opened, context)) return 0;
  return locked(*opened->f_inode, [&] {
    const Directory& directory = directory_of(*opened->f_inode);
    for (auto at = directory.entries().lower_bound(context->pos - 2);
         at != directory.entries().end(); ++at) {
      const std::string& name = at->second.name;
      if (!dir_emit(context, name.data(), static_cast<int>(name.size()), at->first + 2,
                    directory.slot(at->first)[kAttributesAt] & kDirectory ? DT_DIR : DT_REG))
        break;
      context->pos = static_cast<loff_t>(at->first) + 3;
    }
  });
}

void evict(inode* file) {
  if (!file->i_nlink) locked(*file, [&] { volume_of(*file).resize(node_of(*file).chain, 0); });
  delete &node_of(*file);
}

int describe(dentry* entry, kstatfs* result) {
  const Volume& volume = volume_of(*entry->d_inode);
  *result = {0x4d44,
             static_cast<long>(volume.cluster_size()),
             volume.clusters(),
             volume.free_clusters(),
             volume.free_clusters(),
             NAME_MAX};
  return 0;
}

const address_space_operations kPageOps{read_page, write_page};
const file_operations kFileOps{.llseek = generic_file_llseek,
                               .read_iter = generic_file_read_iter,
                               .write_iter = write_file,
                               .mmap = generic_file_mmap,
                               .fsync = generic_file_fsync};
const file_operations kListOps{
    .llseek = default_llseek, .iterate_shared = list, .fsync = generic_file_fsync};
const inode_operations kFileInodeOps{.setattr = set_size};
const inode_operations kDirectoryOps{.lookup = look_up,
                                     .create = create,
                                     .unlink = remove,
                                     .mkdir = make_directory,
                                     .rmdir = remove,
                                     .rename = rename};
const super_operations kSuperOps{
    .evict_inode = evict,
    .put_super = [](super_block* sb) { delete static_cast<Volume*>(sb->s_fs_info); },
    .sync_fs = [](super_block* sb, int) { return filemap_write_and_wait(sb->s_bdev->bd_mapping); },
    .statfs = describe};

inode* make_inode(super_block& sb, inode* parent, size_t slot, const Slot& own, Chain chain) {
  const bool is_directory = own[kAttributesAt] & kDirectory;
  inode* made = new_inode(&sb);
  made->i_ino = get_next_ino();
  made->i_mode = (is_directory ? S_IFDIR : S_IFREG) | 0755;
  made->i_size = is_directory ? volume_of(*made).size_of(chain) : get_unaligned_le32(&own[28]);
  made->i_op = is_directory ? &kDirectoryOps : &kFileInodeOps;
  made->i_fop = is_directory ? &kListOps : &kFileOps;
  made->i_data.a_ops = &kPageOps;
  made->i_private = new Node{parent, slot, std::move(chain)};
  const int time = get_unaligned_le16(&own[22]), date = get_unaligned_le16(&own[24]);
  std::tm written{time % 32 * 2, time / 32 % 64,     time >> 11,
                  date % 32,     date / 32 % 16 - 1, 80 + (date >> 9)};
  made->i_mtime.tv_sec = timegm(&written);
  return made;
}

int fill(super_block* sb, void* options, int /*silent*/) {
  if (const std::string_view given = options ? static_cast<char*>(options) : "utf8";
      given != "utf8") {
    pr_err("vfat: the only option is utf8, which is always on\n");
    return -EINVAL;
  }
  sb->s_op = &kSuperOps;
  sb->s_maxbytes = U32_MAX;
  return attempt([sb] {
    auto volume = std::make_unique<Volume>(*sb);
    Chain root = volume->root();
    survey_directories(*volume, root);
    sb->s_fs_info = volume.release();
    sb->s_root = d_make_root(make_inode(*sb, nullptr, 0, new_slot(kDirectory, 0), std::move(root)));
  });
}

}  // namespace
}  // namespace drydock::vfat

drydock::file_system_type drydock::vfat_type{
    .name = "vfat",
    .fs_flags = FS_REQUIRES_DEV,
    .mount = [](file_system_type* type, int flags, const char* source,
                void* options) { return mount_bdev(type, flags, source, options, vfat::fill); },
    .kill_sb = kill_block_super};
