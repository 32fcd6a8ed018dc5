#include "fs/block/block.h"
#include "kernel/process/wall_clock.h"

namespace drydock {
namespace {

const inode_operations kNoInodeOps{};
const file_operations kNoFileOps{.open = [](inode*, file*) { return -ENXIO; }};

}  // namespace

inode* new_inode(super_block* sb) {
  auto* node = new inode{.i_nlink = 1,
                         .i_op = &kNoInodeOps,
                         .i_fop = &kNoFileOps,
                         .i_sb = sb,
                         .i_count = ATOMIC_INIT(1)};
  init_mapping(node->i_data, *node);
  node->i_mapping = &node->i_data;
  mutex_init(&node->i_rwsem);
  list_add_tail(&node->i_sb_list, &sb->s_inodes);
  return node;
}

void iput(inode* inode) {
  if (!inode || !atomic_dec_and_test(&inode->i_count)) return;
  list_del(&inode->i_sb_list);
  if (inode->i_sb->s_op->evict_inode) inode->i_sb->s_op->evict_inode(inode);
  free_mapping(inode->i_data);
  delete inode;
}

unsigned get_next_ino() {
  static unsigned last;
  return ++last;
}

void init_special_inode(inode* inode, umode_t mode, dev_t dev) {
  inode->i_mode = mode;
  inode->i_rdev = dev;
  if (S_ISCHR(mode)) inode->i_fop = &kCharDeviceOps;
  if (S_ISFIFO(mode)) inode->i_fop = &kFifoOps;
  if (S_ISBLK(mode)) inode->i_fop = &kBlockDeviceOps;
}

timespec64 simple_inode_init_ts(inode* inode) {
  return inode->i_mtime = ns_to_timespec64(time_of_day().count());
}

}  // namespace drydock
