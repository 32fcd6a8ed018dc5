#include "linux/seq_file.h"

#include "kernel/lib/format.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

struct Sequence : seq_file {
  seq_operations single{};
  std::string text;  // Made and not yet read.
  loff_t text_start = 0;
  mutex lock = __MUTEX_INITIALIZER(lock);
};

Sequence& sequence_of(const file* opened) {
  return *static_cast<Sequence*>(static_cast<seq_file*>(opened->private_data));
}
std::string& text_of(seq_file* seq) { return static_cast<Sequence*>(seq)->text; }

// Adds records until the text has this size, or there are no more.
int produce(Sequence& seq, size_t size) {
  void* record = seq.op->start(&seq, &seq.index);
  int result = 0;
  while (!IS_ERR_OR_NULL(record) && seq.text.size() < size) {
    const size_t before = seq.text.size();
    if ((result = seq.op->show(&seq, record))) seq.text.resize(before);
    if (result < 0) break;
    const loff_t index = seq.index;
    record = seq.op->next(&seq, record, &seq.index);
    if (seq.index == index) ++seq.index;
  }
  seq.op->stop(&seq, record);
  return result < 0 ? result : PTR_ERR_OR_ZERO(record);
}

}  // namespace

int seq_open(file* file, const seq_operations* ops) {
  file->private_data = static_cast<seq_file*>(new Sequence{{ops, file}});
  return 0;
}

int single_open(file* file, int (*show)(seq_file*, void*), void* data) {
  seq_open(file, nullptr);
  Sequence& seq = sequence_of(file);
  seq.single = {[](seq_file*, loff_t* index) { return *index ? nullptr : SEQ_START_TOKEN; },
                [](seq_file*, void*) {}, [](seq_file*, void*, loff_t*) -> void* { return nullptr; },
                show};
  seq.op = &seq.single;
  seq.private_ = data;
  return 0;
}

ssize_t seq_read(file* file, char* buffer, size_t size, loff_t* pos) {
  Sequence& seq = sequence_of(file);
  const MutexLock lock(seq.lock);
  if (!*pos || *pos < seq.text_start) {
    seq.text.clear();
    seq.index = seq.text_start = 0;
  }
  loff_t offset = *pos - seq.text_start;
  const int error =
      std::ssize(seq.text) > offset ? 0 : produce(seq, offset + std::min(size, PAGE_SIZE));
  const ssize_t done =
      simple_read_from_buffer(buffer, size, &offset, seq.text.data(), seq.text.size());
  if (done <= 0) return done ? done : error;
  seq.text.erase(0, offset);
  seq.text_start = *pos += done;
  return done;
}

loff_t seq_lseek(file* file, loff_t offset, int whence) {
  return whence == SEEK_END ? -EINVAL : default_llseek(file, offset, whence);
}

int seq_release(inode* /*inode*/, file* file) {
  delete &sequence_of(file);
  return 0;
}

void seq_printf(seq_file* seq, const char* fmt, ...) { text_of(seq) += FORMAT_ARGUMENTS(fmt); }
void seq_puts(seq_file* seq, const char* text) { text_of(seq) += text; }
void seq_putc(seq_file* seq, char letter) { text_of(seq) += letter; }

int seq_write(seq_file* seq, const void* data, size_t size) {
  text_of(seq).append(static_cast<const char*>(data), size);
  return 0;
}

}  // namespace drydock
