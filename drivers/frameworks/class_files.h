// What the frameworks share to show their devices in /sys and /dev.
#pragma once

#include <concepts>
#include <functional>
#include <span>
#include <string>

#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "linux/slab.h"

namespace drydock {

// What a file gives when it is read, without the newline: text, a number or an error.
struct Shown {
  Shown(std::string shown) : text(std::move(shown)) {}
  Shown(const char* shown) : text(shown ? shown : "") {}
  Shown(std::integral auto number) : text(std::to_string(+number)) {}
  // What `shown` gives, unless `error` is negative.
  Shown(int failure, Shown shown) : text(std::move(shown.text)), error(std::min(failure, 0)) {}

  std::string text;
  int error = 0;
};

// A file of a T's device. One that can be written takes either a number or a line of text, and
// gives 0 or an error.
template <class T>
struct ClassFile {
  const char* name;
  Shown (*show)(T&);
  int (*set)(T&, long long) = nullptr;
  int (*store)(T&, const std::string&) = nullptr;
};

// These last until they are removed or their kobject is. A name may start with "folder/".
void add_file(kobject& kobj, const std::string& name, std::function<Shown()> show,
              std::function<int(const std::string&)> store);
int parse_and_set(const std::string& text, const std::function<int(long long)>& set);

template <class T>
void add_files(kobject& kobj, T& object,
               std::type_identity_t<std::span<const ClassFile<T>>> files) {
  for (const ClassFile<T>& file : files) {
    std::function<Shown()> show;
    std::function<int(const std::string&)> store;
    if (file.show) show = [&] { return file.show(object); };
    if (file.set || file.store) {
      store = [&](const std::string& text) {
        return file.store ? file.store(object, text) : parse_and_set(text, [&](long long number) {
          return file.set(object, number);
        });
      };
    }
    add_file(kobj, file.name, std::move(show), std::move(store));
  }
}

// The directory in /sys/class.
kobject& directory_of(const class_& cls);
// The least N from `first` for which the class has no device named stemN.
int free_number(const class_& cls, const char* stem, int first = 0);

// Zeroed and on the kernel's heap, where the checkers watch it. Null on failure.
template <class T>
T* allocate(size_t extra = 0, gfp_t gfp = GFP_KERNEL) {
  return static_cast<T*>(kzalloc(size_add(sizeof(T), extra), gfp));
}

// Enters a registration in the ledger, to be undone before `parent`, if there is one, is unbound.
inline void note_registered(const void* key, const char* what, const device* parent) {
  notify(event::Acquired{event::Acquired::kRegistration, key, what, parent});
}

// For the devm_ form of a registration that gives 0 or an error and is undone by kUndo.
template <auto kUndo, class T>
int manage_registration(device* dev, T* object, int error) {
  return error ? error : PTR_ERR_OR_ZERO(manage_pointer<kUndo>(dev, object));
}

// Whether what a node reads and writes has longs and pointers of 64 bits. The shell has the 32 of
// the board's own programs.
bool caller_is_64_bit();

// An ioctl's argument. These give 0 or -EFAULT.
int give_to_user(unsigned long address, const void* from, size_t size);
int take_from_user(void* to, unsigned long address, size_t size);
int give_to_user(unsigned long address, const auto& value) {
  return give_to_user(address, &value, sizeof(value));
}
int take_from_user(auto& value, unsigned long address) {
  return take_from_user(&value, address, sizeof(value));
}

}  // namespace drydock
