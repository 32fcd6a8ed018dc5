// System calls from ARM code. Each layer lists its own:
//
//   std::vector<SystemCall> calls() { return {{"close", 6, 57, sys_close}}; }
//   const SystemCalls kCalls(calls);
//
// A function's parameter types say how the registers are read, and how a trace shows them.
#pragma once

#include "kernel/user/user.h"
#include "linux/uaccess.h"

namespace drydock {

// In place of a number that one of the two ABIs does not have.
inline constexpr int kNoNumber = -1;
// Linux's ERESTARTNOHAND: EINTR if a handler runs, and otherwise the call is made again.
inline constexpr long kRestartUnlessHandled = 514;
// From a call that has set every register itself.
inline constexpr long kNoResult = LONG_MIN;

// Ends the system call with this errno. Never from under a driver.
[[noreturn]] void fail(int error);
// Does so if `result` is a negative errno.
long checked(long result);
inline long restart_unless_handled(long result) {
  return result == -EINTR || result == -ERESTARTSYS ? -kRestartUnlessHandled : result;
}

class CallTrace;

class CallArguments {
 public:
  enum class Kind : uint8_t {
    kInt,
    kUnsigned,
    kLong,
    kSize,
    kWide,
    kPointer,
    kInput,
    kOutput,
    kText
  };

  explicit CallArguments(CallTrace* trace) : trace_(trace) {}

  // An loff_t takes two registers of a 32-bit program. A `char*` is a buffer whose size follows,
  // and a string is a name.
  template <class T>
  T take() {
    if constexpr (std::is_same_v<T, std::string>) {
      return take_name();
    } else if constexpr (std::is_class_v<T>) {
      return T(*this);
    } else if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(next(std::is_same_v<T, const char*> ? Kind::kInput
                                      : std::is_same_v<T, char*>     ? Kind::kOutput
                                                                     : Kind::kPointer));
    } else if constexpr (sizeof(T) <= sizeof(int)) {
      return static_cast<T>(next(std::is_signed_v<T> ? Kind::kInt : Kind::kUnsigned));
    } else {
      return next(std::is_same_v<T, loff_t> ? Kind::kWide
                  : std::is_signed_v<T>     ? Kind::kLong
                                            : Kind::kSize);
    }
  }

  // A null pointer gives "" if it is allowed.
  std::string take_name(bool may_be_null = false);

 private:
  unsigned long next(Kind kind);

  CallTrace* trace_;
  unsigned used_ = 0;
};

struct SystemCall {
  // `notation` has a letter for each argument that a trace is to spell out (kernel/user/trace.cc).
  template <class Result, class... Parameters>
  SystemCall(const char* call_name, int arm_number, int arm64_number,
             Result (*handler)(Parameters...), const char* letters = "")
      : name(call_name),
        numbers{arm_number, arm64_number},
        notation(letters),
        function(reinterpret_cast<void (*)()>(handler)),
        invoke([](void (*erased)(), [[maybe_unused]] CallArguments& arguments) -> long {
          // Braces, unlike a call's parentheses, take their contents in order.
          struct Call {
            explicit Call(decltype(handler) target, Parameters... values)
                : result(target(values...)) {}
            Result result;
          };
          return Call{reinterpret_cast<decltype(handler)>(erased),
                      arguments.take<std::decay_t<Parameters>>()...}
              .result;
        }) {}

  const char* name;
  std::array<int, 2> numbers;  // By arm::Isa.
  const char* notation;
  void (*function)();
  long (*invoke)(void (*)(), CallArguments&);
};

// Define one at namespace scope. `list` runs when ARM code makes its first call.
struct SystemCalls {
  explicit SystemCalls(std::vector<SystemCall> (*list)());
};

// Makes the call that the registers ask for. None if they are to be left as they are.
std::optional<long> dispatch_call();

// All that follow fail with EFAULT.

void read_user(void* to, const void __user* from, size_t size);
void write_user(void __user* to, const void* from, size_t size);
template <class T>
T read_user(const void __user* from) {
  T value;
  read_user(&value, from, sizeof value);
  return value;
}
template <class T>
void write_user(void __user* to, const T& value) {
  write_user(to, &value, sizeof value);
}
// Fails with `error` unless it has fewer than `limit` characters.
std::string read_user_string(const void __user* from, size_t limit, int error);

inline size_t long_size() { return user().is_64_bit() ? 8 : 4; }

// Steps through a struct in user memory, whose layout depends on the size of the program's long.
class UserFields {
 public:
  explicit UserFields(const void __user* start) : start_(reinterpret_cast<unsigned long>(start)) {}

  // Gives the address of the next field, which is aligned to its size.
  void __user* skip(size_t size);
  template <class T>
  T get() {
    return read_user<T>(skip(sizeof(T)));
  }
  unsigned long get_ulong() { return long_size() == 8 ? get<u64>() : get<u32>(); }
  long get_long() { return long_size() == 8 ? get<s64>() : get<s32>(); }
  char __user* get_pointer() { return reinterpret_cast<char*>(get_ulong()); }
  template <class T>
  UserFields& put(std::type_identity_t<T> value) {
    write_user(skip(sizeof(T)), value);
    return *this;
  }
  UserFields& put_long(unsigned long value) {
    return long_size() == 8 ? put<u64>(value) : put<u32>(value);
  }

  // A timespec, in the width that the present call has. With a `unit` of 1us, a timeval.
  timespec64 get_timespec();
  Time get_time(Time unit = 1ns);
  UserFields& put_time(Time time, Time unit = 1ns);

 private:
  unsigned long start_;
  size_t offset_ = 0;
};

// None for a null pointer.
std::optional<Time> read_timeout(const void __user* timespec);
inline std::optional<Time> timeout_in_ms(int ms) {
  return ms < 0 ? std::nullopt : std::optional<Time>(ms * 1ms);
}
// For calls that wait with a signal mask of their own, if `mask` is not null.
void wait_with_mask(const void __user* mask, size_t size);

struct UserBuffer {
  char __user* start;
  size_t size;
};
// An array of struct iovec.
std::vector<UserBuffer> read_buffers(const void __user* vectors, size_t count);

}  // namespace drydock
