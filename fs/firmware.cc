#include "linux/firmware.h"

#include "fs/vfs.h"
#include "kernel/core/events.h"
#include "linux/device.h"
#include "linux/slab.h"

namespace drydock {

namespace {

struct LateRequest : work_struct {
  module* owner;
  bool warns;
  std::string name;
  device* dev;
  void* context;
  void (*done)(const firmware*, void*);
};

void load_late(work_struct* work) {
  const std::unique_ptr<LateRequest> request(static_cast<LateRequest*>(work));
  const firmware* loaded = nullptr;
  (request->warns ? request_firmware : firmware_request_nowarn)(&loaded, request->name.c_str(),
                                                                request->dev);
  request->done(loaded, request->context);
  put_device(request->dev);
  module_put(request->owner);
}

}  // namespace

int __request_firmware_nowait(module* owner, bool warns, const char* name, device* dev, gfp_t gfp,
                              void* context, void (*done)(const firmware*, void*)) {
  might_sleep_if(gfpflags_allow_blocking(gfp));
  if (should_fail("an allocation")) return -ENOMEM;
  if (!try_module_get(owner)) return -EFAULT;
  auto* request = new LateRequest{{}, owner, warns, name, get_device(dev), context, done};
  INIT_WORK(request, load_late);
  schedule_work(request);
  return 0;
}

int firmware_request_nowarn(const firmware** result, const char* name, device* /*dev*/) {
  *result = nullptr;
  if (!name || !*name || ("/" + std::string(name) + "/").find("/../") != std::string::npos)
    return -EINVAL;
  file* source = filp_open(("/lib/firmware/" + std::string(name)).c_str(), O_RDONLY, 0);
  if (IS_ERR(source)) return PTR_ERR_OR_ZERO(source);
  const FileRef held(source);
  const loff_t size = source->f_inode->i_size;
  if (!S_ISREG(source->f_inode->i_mode) || !size) return -EINVAL;
  auto* loaded = static_cast<firmware*>(kmalloc(sizeof(firmware) + size, GFP_KERNEL));
  if (!loaded) return -ENOMEM;
  *loaded = {static_cast<size_t>(size), reinterpret_cast<u8*>(loaded + 1)};
  if (loff_t pos = 0; kernel_read(source, loaded + 1, size, &pos) != size) {
    kfree(loaded);
    return -EIO;
  }
  *result = loaded;
  return 0;
}

int request_firmware(const firmware** result, const char* name, device* dev) {
  const int error = firmware_request_nowarn(result, name, dev);
  if (error) dev_warn(dev, "Direct firmware load for %s failed with error %d\n", name, error);
  return error;
}

void release_firmware(const firmware* firmware) { kfree(firmware); }

}  // namespace drydock
