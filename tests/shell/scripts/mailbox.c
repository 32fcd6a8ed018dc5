// SPDX-License-Identifier: GPL-2.0
/* A device that holds one message. A reader sleeps until there is one. */
#include <linux/debugfs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/poll.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

static char* greeting = "none";
module_param(greeting, charp, 0644);

static DECLARE_WAIT_QUEUE_HEAD(arrived);
static char message[32];
static size_t length;
static u32 letters, interrupted;
static struct platform_device* board_device;
static struct dentry* debug;

static ssize_t mailbox_read(struct file* file, char __user* buffer, size_t size, loff_t* pos) {
  ssize_t done;

  if (*pos) return 0;
  done = wait_event_interruptible(arrived, length);
  if (done) {
    interrupted += done == -ERESTARTSYS;
    return done;
  }
  done = simple_read_from_buffer(buffer, size, pos, message, length);
  length = 0;
  return done;
}

static ssize_t mailbox_write(struct file* file, const char __user* buffer, size_t size,
                             loff_t* pos) {
  if (size > sizeof(message)) return -EMSGSIZE;
  if (copy_from_user(message, buffer, size)) return -EFAULT;
  length = size;
  letters++;
  wake_up_interruptible(&arrived);
  return size;
}

static ssize_t interrupted_show(struct device* dev, struct device_attribute* attr, char* buf) {
  return sysfs_emit(buf, "%u\n", interrupted);
}
static DEVICE_ATTR_RO(interrupted);

static struct attribute* mailbox_attrs[] = {&dev_attr_interrupted.attr, NULL};
ATTRIBUTE_GROUPS(mailbox);

static const struct file_operations fops = {
    .owner = THIS_MODULE, .read = mailbox_read, .write = mailbox_write};
static struct miscdevice misc = {.name = "mailbox", .fops = &fops, .groups = mailbox_groups};

static int mailbox_probe(struct platform_device* pdev) {
  misc.minor = MISC_DYNAMIC_MINOR;
  misc.parent = &pdev->dev;
  return misc_register(&misc);
}

static void mailbox_remove(struct platform_device* pdev) { misc_deregister(&misc); }

static struct platform_driver driver = {
    .probe = mailbox_probe, .remove = mailbox_remove, .driver.name = "mailbox"};

static int show_summary(struct seq_file* seq, void* unused) {
  seq_printf(seq, "%s, %u letters\n", greeting, letters);
  return 0;
}

static int __init mailbox_init(void) {
  int error;

  board_device = platform_device_register_simple("mailbox", -1, NULL, 0);
  if (IS_ERR(board_device)) return PTR_ERR(board_device);
  error = platform_driver_register(&driver);
  if (error) {
    platform_device_unregister(board_device);
    return error;
  }
  proc_create_single("mailbox", 0, NULL, show_summary);
  debug = debugfs_create_dir("mailbox", NULL);
  debugfs_create_u32("letters", 0644, debug, &letters);
  return 0;
}

static void __exit mailbox_exit(void) {
  debugfs_remove(debug);
  remove_proc_entry("mailbox", NULL);
  platform_driver_unregister(&driver);
  platform_device_unregister(board_device);
}

module_init(mailbox_init);
module_exit(mailbox_exit);
MODULE_DESCRIPTION("A device that holds one message");
MODULE_LICENSE("GPL");
