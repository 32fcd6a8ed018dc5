#include "tests/support/host.h"

namespace drydock::test {
namespace {

TEST(Mounts, AModuleRegistersFileSystemsOfBothKinds) {
  const Workspace work;
  work.write_module("notes.c", R"(
#include <linux/fs_parser.h>
#include <linux/slab.h>

static ssize_t show(struct file *file, char __user *to, size_t size, loff_t *pos) {
  const char *text = file_inode(file)->i_sb->s_fs_info ?: "none";
  return simple_read_from_buffer(to, size, pos, text, strlen(text));
}
static const struct file_operations fops = {.read = show};
static const struct tree_descr files[] = {[2] = {"note", &fops, 0444}, {""}};

static const struct fs_parameter_spec options[] = {fsparam_string("text", 0), fsparam_u32("size", 1), {}};
static int parse(struct fs_context *fc, struct fs_parameter *param) {
  struct fs_parse_result result;
  int option = fs_parse(fc, options, param, &result);
  if (option == 0) swap(param->string, *(char **)&fc->s_fs_info);
  return option < 0 ? option : 0;
}
static int fill(struct super_block *sb, struct fs_context *fc) { return simple_fill_super(sb, 1, files); }
static int get_tree(struct fs_context *fc) { return get_tree_nodev(fc, fill); }
static void free_context(struct fs_context *fc) { kfree(fc->s_fs_info); }
static const struct fs_context_operations ops = {.parse_param = parse, .get_tree = get_tree, .free = free_context};
static int init_context(struct fs_context *fc) { fc->ops = &ops; return 0; }
static void kill(struct super_block *sb) { kfree(sb->s_fs_info); kill_litter_super(sb); }

static int fill_old(struct super_block *sb, void *data, int silent) { return simple_fill_super(sb, 1, files); }
static struct dentry *mount_old(struct file_system_type *type, int flags, const char *source, void *data) {
  return mount_single(type, flags, data, fill_old);
}

static struct file_system_type types[] = {
    {.owner = THIS_MODULE, .name = "notes", .init_fs_context = init_context, .kill_sb = kill},
    {.owner = THIS_MODULE, .name = "old", .mount = mount_old, .kill_sb = kill}};
static int start(void) { return register_filesystem(types) ?: register_filesystem(types + 1); }
static void stop(void) { unregister_filesystem(types); unregister_filesystem(types + 1); }
module_init(start);
module_exit(stop);)");
  const ProcessResult result = work.drydock({"run", "-m", "notes.c", "-c", R"(
      mount -t notes -o text=a,colour=red none /mnt; mount -t notes -o size=x none /mnt
      set -e; mount -t notes -o text=hello,size=1 none /mnt; mount -t old none /tmp; cat /mnt/note /tmp/note
      rmmod notes || umount /mnt /tmp; rmmod notes; grep -c notes /proc/filesystems || true)"});
  EXPECT_EQ(result.output, "hellonone0\n");
  EXPECT_TRUE(contains(result.errors, "notes: Unknown parameter 'colour'"));
  EXPECT_TRUE(contains(result.errors, "notes: Bad value for 'size'"));
  EXPECT_EQ(result.status, 0) << result.errors;
}

TEST(Mounts, ATmpfsKeepsToItsLimits) {
  const ProcessResult result = Workspace().drydock({"run", "-c", R"(
      mount -t tmpfs -o size=8k,nr_inodes=3 none /mnt; cd /mnt
      head -c 9000 /dev/zero > a; wc -c < a; touch b c; ls
      rm a; head -c 5000 /dev/zero > c; mount -o remount,size=1% /mnt; head -c 9000 /dev/zero > b; cat b c | wc -c)"});
  EXPECT_EQ(result.output, "8192\na\nb\n14000\n") << result.errors;
  EXPECT_TRUE(contains(result.errors, "c: No space left on device"));
}

TEST(Mounts, TheRootFilesAreThereBeforeModulesLoad) {
  const Workspace work;
  work.write("root/lib/firmware/code", "abc");
  work.write("root/dev/null", "hidden");
  work.write("secret", "private");
  fs::create_symlink(work / "secret", work / "root/link");
  work.write_module("user.c", R"(
#include <linux/firmware.h>
static int start(void) {
  const struct firmware *code;
  int error = request_firmware(&code, "code", NULL);
  if (!error) pr_info("got %.3s\n", code->data);
  release_firmware(code);
  return error;
}
module_init(start);)");
  const ProcessResult result = work.drydock(
      {"run", "--rootfs", "root", "-m", "user.c", "-c", "cat /dev/null /link; readlink /link"});
  EXPECT_TRUE(contains(result.errors, "got abc"));
  EXPECT_EQ(result.output, (work / "secret").string() + "\n");
  EXPECT_EQ(work.drydock({"run", "--rootfs", "secret", "-c", "true"}).status, 2);
}

}  // namespace
}  // namespace drydock::test
