// A block device's cache, and the two ways to it: its node in /dev, and a mount.
#include "fs/block/block.h"
#include "kernel/core/entries.h"
#include "kernel/lib/format.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

block_device& device_of(const address_space& mapping) {
  return *static_cast<block_device*>(mapping.host->i_private);
}

int transfer(page& cached, req_op operation) {
  const auto size = static_cast<unsigned>(
      std::min<loff_t>(PAGE_SIZE, cached.mapping->host->i_size - page_offset(&cached)));
  bio_vec piece{&cached, size, 0};
  bio request{.bi_bdev = &device_of(*cached.mapping),
              .bi_opf = operation,
              .bi_iter = {cached.index * PAGE_SECTORS, size},
              .bi_io_vec = &piece};
  const int error = submit_bio_wait(&request);
  if (!error) folio_mark_uptodate(page_folio(&cached));
  unlock_page(&cached);
  return error;
}

const address_space_operations kCacheOps{
    [](file*, folio* cached) { return transfer(cached->page, REQ_OP_READ); },
    [](page* cached, writeback_control*) { return transfer(*cached, REQ_OP_WRITE); }};

ssize_t write_bytes(kiocb* request, iov_iter* from) {
  const loff_t size = request->ki_filp->f_mapping->host->i_size;
  if (!from->count) return 0;
  return request->ki_pos < size ? write_through_cache(*request, *from, size) : -ENOSPC;
}

int move_all(ssize_t (*operation)(kiocb*, iov_iter*), block_device& device, loff_t offset,
             std::span<const u8> bytes) {
  if (offset + std::ssize(bytes) > device.bd_mapping->host->i_size) return -EIO;
  file through{.f_mapping = device.bd_mapping};
  kiocb request{&through, offset};
  iov_iter buffer{false, reinterpret_cast<char*>(const_cast<u8*>(bytes.data())), bytes.size()};
  return operation(&request, &buffer) == std::ssize(bytes) ? 0 : -EIO;
}

int open_node(inode* node, file* opened) {
  const block_device* device = open_block_device(node->i_rdev);
  if (device) opened->f_mapping = device->bd_mapping;
  return device ? 0 : -ENXIO;
}

int release_node(inode* /*node*/, file* opened) {
  close_block_device(device_of(*opened->f_mapping));
  return 0;
}

}  // namespace

const file_operations kBlockDeviceOps{
    .llseek =
        [](file* opened, loff_t offset, int whence) {
          return fixed_size_llseek(opened, offset, whence, opened->f_mapping->host->i_size);
        },
    .read_iter = generic_file_read_iter,
    .write_iter = write_bytes,
    .mmap = generic_file_mmap,
    .open = open_node,
    .release = release_node,
    .fsync = [](file* opened, loff_t, loff_t,
                int) { return filemap_write_and_wait(opened->f_mapping); },
};

void cache_device_in(inode& node, block_device& device) {
  node.i_private = &device;
  node.i_size = static_cast<loff_t>(device.bd_nr_sectors) * SECTOR_SIZE;
  node.i_data.a_ops = &kCacheOps;
  device.bd_mapping = &node.i_data;
}

int read_device(block_device& device, loff_t offset, std::span<u8> bytes) {
  return move_all(generic_file_read_iter, device, offset, bytes);
}
int write_device(block_device& device, loff_t offset, std::span<const u8> bytes) {
  return move_all(write_bytes, device, offset, bytes);
}

dentry* mount_bdev(file_system_type* type, int flags, const char* source, void* options,
                   fill_super_t fill) {
  Path place;
  if (const int error = walk_path(source, Links::kFollow, place)) return error_pointer(error);
  if (!S_ISBLK(place.node().i_mode)) return error_pointer(-ENOTBLK);
  for (super_block& sb : entries<&super_block::s_list>(superblocks())) {
    if (!sb.s_bdev || !sb.s_bdev->bd_disk || sb.s_bdev->bd_dev != place.node().i_rdev) continue;
    return sb.s_root && sb.s_type == type && !((sb.s_flags ^ flags) & SB_RDONLY)
               ? mount_again(sb)
               : error_pointer(-EBUSY);
  }
  block_device* device = open_block_device(place.node().i_rdev);
  return device ? mount_new(*type, flags, device, options, fill) : error_pointer(-ENXIO);
}

void kill_block_super(super_block* sb) {
  kill_anon_super(sb);
  close_block_device(*sb->s_bdev);
}

}  // namespace drydock
