// Disks and their partitions: who has which number, and the way from a bio to its driver.
#include <fmt/core.h>

#include <array>
#include <map>

#include "fs/block/block.h"
#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "linux/completion.h"
#include "linux/slab.h"
#include "linux/unaligned.h"

namespace drydock {
namespace {

struct Part : block_device {
  std::string name;
  device* dev = nullptr;
  module* owner = nullptr;
  int users = 1;
};

struct Major {
  std::string name;
  void (*probe)(dev_t);
};

std::map<dev_t, Part*> parts;
std::map<unsigned, Major> majors;

void put_part(Part& part) {
  if (--part.users) return;
  iput(part.bd_mapping->host);
  delete &part;
}

int add_part(gendisk& disk, int number, sector_t start, sector_t size, device* parent,
             const attribute_group** groups) {
  static vfsmount* const caches = mount_internally(ramfs_type);
  const dev_t devt = MKDEV(disk.major, disk.first_minor + number);
  if (parts.contains(devt)) return -EEXIST;
  std::string name = disk.disk_name;
  if (number)
    name += fmt::format("{}{}", std::isdigit(static_cast<unsigned char>(name.back())) ? "p" : "",
                        number);
  device* dev =
      device_create_with_groups(&kBlockClass, parent, devt, nullptr, groups, "%s", name.c_str());
  if (IS_ERR(dev)) return PTR_ERR_OR_ZERO(dev);
  Part& part = *(parts[devt] = new Part{{start, size, &disk, devt}, name, dev, disk.fops->owner});
  cache_device_in(*new_inode(caches->mnt_sb), part);
  return 0;
}

// A FAT boot sector ends as a partition table does, but has no plausible entries.
void read_partition_table(gendisk& disk, Part& whole) {
  std::array<u8, SECTOR_SIZE> sector{};
  if (read_device(whole, 0, sector) || get_unaligned_le16(&sector[510]) != 0xaa55) return;
  truncate_inode_pages(whole.bd_mapping, 0);
  const auto entry = [&](int number) { return &sector[446 + 16 * (number - 1)]; };
  for (int number = 1; number <= 4; ++number) {
    if (entry(number)[0] & 0x7f) return;
  }
  for (int number = 1; number <= 4 && number < disk.minors; ++number) {
    const sector_t start = get_unaligned_le32(entry(number) + 8),
                   size = get_unaligned_le32(entry(number) + 12);
    if (size && start < disk.capacity)
      add_part(disk, number, start, std::min(size, disk.capacity - start), whole.dev, nullptr);
  }
}

}  // namespace

const class_ kBlockClass{.name = "block"};

gendisk* blk_alloc_disk(queue_limits* /*limits*/, int /*node*/) {
  auto* disk = static_cast<gendisk*>(kzalloc(sizeof(gendisk), GFP_KERNEL));
  return disk ? disk : error_pointer(-ENOMEM);
}

void put_disk(gendisk* disk) { kfree(disk); }

int device_add_disk(device* parent, gendisk* disk, const attribute_group** groups) {
  if (WARN(!disk->major || !disk->minors || !disk->fops || !disk->fops->submit_bio,
           "a disk needs a major, minors and submit_bio()"))
    return -EINVAL;

  if (const int error = add_part(*disk, 0, 0, disk->capacity, parent, groups)) return error;
  if (disk->minors > 1 && !(disk->flags & GENHD_FL_NO_PART))
    read_partition_table(*disk, *parts.at(MKDEV(disk->major, disk->first_minor)));
  return 0;
}

void del_gendisk(gendisk* disk) {
  for (int number = disk->minors; number--;) {
    const auto found = parts.find(MKDEV(disk->major, disk->first_minor + number));
    if (found == parts.end() || found->second->bd_disk != disk) continue;
    Part& part = *parts.extract(found).mapped();
    filemap_write_and_wait(part.bd_mapping);
    part.bd_disk = nullptr;
    device_unregister(part.dev);
    put_part(part);
  }
}

int __register_blkdev(unsigned major, const char* name, void (*probe)(dev_t)) {
  unsigned chosen = major ? major : 254;
  while (!major && chosen && majors.contains(chosen)) --chosen;
  if (!chosen || majors.contains(chosen)) return -EBUSY;
  if (should_fail("a registration")) return -ENOMEM;
  notify(event::Acquired{event::Acquired::kRegistration, &(majors[chosen] = {name, probe}),
                         "a block major"});
  return major ? 0 : static_cast<int>(chosen);
}

void unregister_blkdev(unsigned major, const char* name) {
  if (WARN(!majors.contains(major) || majors[major].name != name,
           "block major %u is not registered as %s", major, name))
    return;
  notify(event::Released{&majors[major]});
  majors.erase(major);
}

block_device* open_block_device(dev_t number) {
  if (const auto major = majors.find(MAJOR(number));
      !parts.contains(number) && major != majors.end() && major->second.probe)
    major->second.probe(number);
  const auto found = parts.find(number);
  if (found == parts.end() || !try_module_get(found->second->owner)) return nullptr;
  ++found->second->users;
  return found->second;
}

// With nobody using it, its cache must go: the same sectors may next be reached by another name.
void close_block_device(block_device& device) {
  Part& part = static_cast<Part&>(device);
  if (part.users == 2 && !filemap_write_and_wait(part.bd_mapping) && part.users == 2)
    truncate_inode_pages(part.bd_mapping, 0);
  module_put(part.owner);
  put_part(part);
}

void submit_bio(bio* bio) {
  const block_device& device = *bio->bi_bdev;
  if (!device.bd_disk ||
      bio->bi_iter.bi_sector + (bio->bi_iter.bi_size >> SECTOR_SHIFT) > device.bd_nr_sectors)
    return bio_io_error(bio);
  bio->bi_iter.bi_sector += device.bd_start_sect;
  device.bd_disk->fops->submit_bio(bio);
}

int submit_bio_wait(bio* bio) {
  DECLARE_COMPLETION_ONSTACK(ended);
  bio->bi_private = &ended;
  bio->bi_end_io = [](struct bio* done) { complete(static_cast<completion*>(done->bi_private)); };
  submit_bio(bio);
  wait_for_completion(&ended);
  bio->bi_private = nullptr;
  return bio->bi_status ? -EIO : 0;
}

void salvage_disk(std::string_view name,
                  const std::function<void(loff_t, std::span<const u8>)>& store) {
  for (const auto& [number, part] : parts) {
    if (part->bd_disk->disk_name != name) continue;
    for (const page* unsaved : unsaved_pages(*part->bd_mapping)) {
      const size_t size =
          std::min<loff_t>(PAGE_SIZE, part->bd_mapping->host->i_size - page_offset(unsaved));
      store(static_cast<loff_t>(part->bd_start_sect) * SECTOR_SIZE + page_offset(unsaved),
            {static_cast<u8*>(page_address(unsaved)), size});
    }
  }
}

std::string list_block_majors() {
  std::string text;
  for (const auto& [number, major] : majors) text += fmt::format("{:3} {}\n", number, major.name);
  return text;
}

std::string list_partitions() {
  std::string text = "major minor  #blocks  name\n\n";
  for (const auto& [number, part] : parts)
    text += fmt::format("{:4}  {:7} {:10} {}\n", MAJOR(number), MINOR(number),
                        part->bd_nr_sectors / 2, part->name);
  return text;
}

}  // namespace drydock
