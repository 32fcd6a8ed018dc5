#include "kernel/user/calls.h"

#include <map>
#include <set>

#include "kernel/user/trace.h"

namespace drydock {
namespace {

constexpr Time kCallTime = 200ns;
constexpr u32 kFirstTime64Call = 403;
constexpr size_t kMostBuffers = 1024;

struct CallFailed {
  int error;
};

std::vector<std::vector<SystemCall> (*)()>& lists() {
  static std::vector<std::vector<SystemCall> (*)()> all;
  return all;
}

u32 call_number() { return user().registers.r[user().is_64_bit() ? 8 : 7]; }

const SystemCall* find_call() {
  static const auto by_number = [] {
    std::array<std::map<u32, SystemCall>, 2> tables;
    for (const auto list : lists()) {
      for (const SystemCall& call : list()) {
        for (const int isa : {0, 1}) {
          if (call.numbers[isa] != kNoNumber) tables[isa].emplace(call.numbers[isa], call);
        }
      }
    }
    return tables;
  }();
  const auto& table = by_number[static_cast<int>(user().isa)];
  const auto found = table.find(call_number());
  return found == table.end() ? nullptr : &found->second;
}

long refuse_unknown_call() {
  constexpr size_t kMostLogged = 64;
  static std::set<std::pair<arm::Isa, u32>> logged;
  if (logged.size() < kMostLogged && logged.emplace(user().isa, call_number()).second) {
    pr_warn("%s[%d]: %s system call %u is not provided\n", cpu.current->comm, cpu.current->pid,
            user().is_64_bit() ? "arm64" : "arm", call_number());
  }
  return -ENOSYS;
}

long invoke(const SystemCall& call, CallArguments arguments) {
  try {
    return call.invoke(call.function, arguments);
  } catch (const CallFailed& failure) {
    return -failure.error;
  }
}

bool has_wide_times() { return user().is_64_bit() || call_number() >= kFirstTime64Call; }

}  // namespace

SystemCalls::SystemCalls(std::vector<SystemCall> (*list)()) { lists().push_back(list); }

void fail(int error) { throw CallFailed{error}; }

long checked(long result) {
  if (result < 0) fail(static_cast<int>(-result));
  return result;
}

std::optional<long> dispatch_call() {
  spend(kCallTime);
  const SystemCall* call = find_call();
  std::optional<CallTrace> trace;
  if (call_trace) trace.emplace(call, call_number());
  const long result =
      call ? invoke(*call, CallArguments(trace ? &*trace : nullptr)) : refuse_unknown_call();
  if (trace) trace->finish(result);
  return result == kNoResult ? std::nullopt : std::optional(result);
}

unsigned long CallArguments::next(Kind kind) {
  const auto& registers = user().registers.r;
  const bool in_pair = kind == Kind::kWide && !user().is_64_bit();
  if (in_pair) used_ = ALIGN(used_, 2);
  unsigned long value = registers[used_++];
  if (in_pair) value |= registers[used_++] << 32;
  if (kind == Kind::kInt || (kind == Kind::kLong && !user().is_64_bit()))
    value = static_cast<s32>(value);
  if (kind == Kind::kUnsigned) value = static_cast<u32>(value);
  if (trace_) trace_->add(kind, value, registers[used_]);
  return value;
}

std::string CallArguments::take_name(bool may_be_null) {
  const auto* name = reinterpret_cast<const char*>(next(Kind::kText));
  return !name && may_be_null ? "" : read_user_string(name, PATH_MAX, ENAMETOOLONG);
}

void read_user(void* to, const void* from, size_t size) {
  if (copy_from_user(to, from, size)) fail(EFAULT);
}

void write_user(void* to, const void* from, size_t size) {
  if (copy_to_user(to, from, size)) fail(EFAULT);
}

std::string read_user_string(const void* from, size_t limit, int error) {
  std::string text;
  std::array<char, 256> part{};
  for (long length = part.size(); length == part.size(); text.append(part.data(), length)) {
    length = checked(
        strncpy_from_user(part.data(), static_cast<const char*>(from) + text.size(), part.size()));
    if (text.size() + length >= limit) fail(error);
  }
  return text;
}

void* UserFields::skip(size_t size) {
  offset_ = ALIGN(offset_, size) + size;
  return reinterpret_cast<void*>(start_ + offset_ - size);
}

timespec64 UserFields::get_timespec() {
  const s64 seconds = has_wide_times() ? get<s64>() : get<s32>();
  const s64 fraction = has_wide_times() ? get<s64>() : get<s32>();
  return {seconds, user().is_64_bit() ? fraction : static_cast<s32>(fraction)};
}

Time UserFields::get_time(Time unit) {
  constexpr s64 kLongest = 100LL * 365 * 24 * 3600;
  const auto [seconds, fraction] = get_timespec();
  if (seconds < 0 || fraction < 0 || fraction >= 1s / unit) fail(EINVAL);
  return std::min(seconds, kLongest) * Time(1s) + fraction * unit;
}

UserFields& UserFields::put_time(Time time, Time unit) {
  for (const s64 part : {time / 1s, time % 1s / unit})
    has_wide_times() ? put<s64>(part) : put<s32>(part);
  return *this;
}

std::optional<Time> read_timeout(const void* timespec) {
  return timespec ? std::optional(UserFields(timespec).get_time()) : std::nullopt;
}

void wait_with_mask(const void* mask, size_t size) {
  if (!mask) return;
  if (size != sizeof(u64)) fail(EINVAL);
  const auto wanted = read_user<u64>(mask);
  user().saved_mask = cpu.current->blocked_signals;
  set_blocked_signals(wanted);
}

std::vector<UserBuffer> read_buffers(const void* vectors, size_t count) {
  if (count > kMostBuffers) fail(EINVAL);
  std::vector<UserBuffer> buffers;
  for (UserFields fields(vectors); buffers.size() < count;) {
    const UserBuffer& added =
        buffers.emplace_back(UserBuffer{fields.get_pointer(), fields.get_ulong()});
    if (!access_ok(added.start, added.size)) fail(EFAULT);
  }
  return buffers;
}

}  // namespace drydock
