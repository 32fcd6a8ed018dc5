/* Disks, for drivers that take bios directly. Sectors are 512 bytes, and partitions are MBR's four.
 */
#pragma once

#include "linux/bio.h"
#include "linux/device.h"

#define DISK_NAME_LEN	 32
#define DISK_MAX_PARTS	 256
#define GENHD_FL_NO_PART 0x4

#define BLK_FEAT_SYNCHRONOUS (1U << 6)
#define BLK_FEAT_NOWAIT	     (1U << 7)

API_BEGIN
/* The kernel's own bios are at most a page, and never discard, so they are within any of these. */
struct queue_limits {
	unsigned int features;
	unsigned int physical_block_size;
	unsigned int max_hw_sectors;
	unsigned int max_hw_discard_sectors;
	unsigned int discard_granularity;
	unsigned short max_discard_segments;
};

struct block_device_operations {
	void (*submit_bio)(struct bio *bio); /* May sleep. */
	struct module *owner;
};

struct gendisk {
	int major, first_minor;
	int minors; /* One for the disk, and one for each partition that it may have. */
	char disk_name[DISK_NAME_LEN];
	const struct block_device_operations *fops;
	void *private_data;
	int flags;
	sector_t capacity;
};

/* A whole disk, or one partition. */
struct block_device {
	sector_t bd_start_sect, bd_nr_sectors;
	struct gendisk *bd_disk; /* NULL once the disk has gone. */
	dev_t bd_dev;
	struct address_space *bd_mapping;
};

struct gendisk *blk_alloc_disk(struct queue_limits *limits, int node); /* ERR_PTR() on failure. */
void put_disk(struct gendisk *disk);
static inline void set_capacity(struct gendisk *disk, sector_t sectors)
{
	disk->capacity = sectors;
}
static inline sector_t get_capacity(const struct gendisk *disk) { return disk->capacity; }

/* Reads the partition table, so the driver must be ready for bios. */
__must_check int device_add_disk(struct device *parent, struct gendisk *disk,
				 const struct attribute_group **groups);
#define add_disk(disk) device_add_disk(NULL, disk, NULL)
/* Stores what is cached. After it, whoever still has the disk open or mounted gets -EIO. */
void del_gendisk(struct gendisk *disk);

/* A @major of 0 asks for a free one, which is returned. @probe may add a disk that is being opened.
 */
int __register_blkdev(unsigned int major, const char *name, void (*probe)(dev_t dev));
#define register_blkdev(major, name) __register_blkdev(major, name, NULL)
void unregister_blkdev(unsigned int major, const char *name);

/* For a file system on a block device: one superblock for each device. */
struct dentry *mount_bdev(struct file_system_type *type, int flags, const char *source,
			  void *options, fill_super_t fill);
void kill_block_super(struct super_block *sb);
API_END

#define MODULE_ALIAS_BLOCKDEV_MAJOR(major) MODULE_ALIAS("block-major-" __stringify(major) "-*")
