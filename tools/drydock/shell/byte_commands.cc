// Commands that copy, compare and show raw bytes.
#include <algorithm>

#include "tools/drydock/host/text.h"
#include "tools/drydock/shell/command.h"

namespace drydock::shell {
namespace {

// Short only at the end of the file.
std::string read_fully(int fd, size_t size) {
  std::string bytes;
  for (std::string part;
       bytes.size() < size && !(part = read_some(fd, size - bytes.size())).empty();)
    bytes += part;
  return bytes;
}

// What cannot seek is read, at most `step` bytes at a time.
void skip(int fd, uint64_t size, size_t step) {
  if (!size || sys_lseek(fd, static_cast<loff_t>(size), SEEK_CUR) >= 0) return;
  for (size_t taken = 1; size && taken; size -= taken)
    taken = read_some(fd, std::min(size, step)).size();
}

int cmp(const Words& words) {
  const Options options(words, "s", 1, 2);
  const std::string& first = options.operands[0];
  const std::string second = options.operands.size() > 1 ? options.operands[1] : "-";
  int status = 2;
  guarded([&] {
    const File one(first), other(second);
    for (uint64_t offset = 1, line = 1;; offset += kBlock) {
      const std::string left = read_fully(one.fd, kBlock), right = read_fully(other.fd, kBlock);
      const auto [at_left, at_right] = std::ranges::mismatch(left, right);
      line += std::count(left.begin(), at_left, '\n');
      if (left == right && !left.empty()) continue;
      status = left != right;
      if (!status || options.has('s')) return 0;
      if (at_left == left.end() || at_right == right.end())
        throw Error("EOF on " + (at_left == left.end() ? first : second));
      print(fmt::format("{} {} differ: char {}, line {}\n", first, second,
                        offset + (at_left - left.begin()), line));
      return 0;
    }
  });
  return status;
}

class DdOperands {
 public:
  explicit DdOperands(const Words& words) {
    const Words known = split(
        "if of bs count skip seek conv=notrunc conv=fsync iflag=fullblock iflag=nonblock "
        "oflag=nonblock oflag=append status=none status=noxfer",
        " ");
    for (const std::string& word : words) {
      const std::string key = word.substr(0, word.find('='));
      if (key == word) throw UsageError();
      const std::string value = word.substr(key.size() + 1);
      if (std::ranges::count(known, key)) {
        given_[key] = value;
        continue;
      }
      for (const std::string& flag : split(value, ",")) {
        if (!std::ranges::count(known, key + "=" + flag))
          throw UsageError(fmt::format("{}={} is not supported", key, flag));
        given_[key + "=" + flag];
      }
    }
  }

  bool has(const char* key) const { return given_.contains(key); }
  const std::string& text(const char* key) const { return given_.at(key); }
  uint64_t number(const char* key, uint64_t otherwise) const {
    return has(key) ? parse_number(text(key)) : otherwise;
  }

 private:
  std::map<std::string, std::string> given_;
};

int dd(const Words& words) {
  const DdOperands given(words);
  const size_t size = given.number("bs", 512);
  const uint64_t seek = given.number("seek", 0);
  if (!size || size > 256 << 20) throw Error("bs must be from 1 to 256M");
  if (std::max(seek, given.number("skip", 0)) > LLONG_MAX / size)
    throw Error("the offset is too large");
  if ((given.has("iflag=nonblock") && !given.has("if")) ||
      (given.has("oflag=nonblock") && !given.has("of")))
    throw UsageError("nonblock needs a named file");
  const File input(given.has("if") ? given.text("if") : "-",
                   O_RDONLY | (given.has("iflag=nonblock") ? O_NONBLOCK : 0));
  std::optional<File> named_output;
  if (given.has("of"))
    named_output.emplace(given.text("of"), O_WRONLY | O_CREAT |
                                               (given.has("oflag=nonblock") ? O_NONBLOCK : 0) |
                                               (given.has("oflag=append") ? O_APPEND : 0));
  const int output = named_output ? named_output->fd : 1;
  if (named_output && !given.has("conv=notrunc")) {
    if (const int error = sys_ftruncate(output, seek * size); error != -EINVAL)
      check(error, given.text("of"));
  }
  skip(input.fd, given.number("skip", 0) * size, size);
  if (seek) check(sys_lseek(output, seek * size, SEEK_CUR), "can't seek");
  uint64_t whole = 0, partial = 0;
  for (const uint64_t count = given.number("count", UINT64_MAX); whole + partial < count;) {
    const std::string block =
        given.has("iflag=fullblock") ? read_fully(input.fd, size) : read_some(input.fd, size);
    if (block.empty()) break;
    write_all(output, block);
    ++(block.size() == size ? whole : partial);
  }
  if (given.has("conv=fsync")) check(sys_fsync(output), "can't sync");
  if (!given.has("status=none"))
    write_all(2, fmt::format("{0}+{1} records in\n{0}+{1} records out\n", whole, partial));
  return 0;
}

std::string hex_row(uint64_t offset, std::string_view row, bool canonical) {
  std::string line = fmt::format("{:0{}x}", offset, canonical ? 8 : 7);
  const auto add_byte = [&](size_t i) {
    const uint8_t byte = i < row.size() ? row[i] : 0;
    for (const int digit : {byte >> 4, byte & 0xf}) line += "0123456789abcdef"[digit];
  };
  for (size_t i = 0; i < row.size(); i += canonical ? 1 : 2) {
    line.append(canonical && i % 8 == 0 ? 2 : 1, ' ');
    if (!canonical) add_byte(i + 1);
    add_byte(i);
  }
  line.resize(std::max<size_t>(line.size(), canonical ? 60 : 47), ' ');
  if (!canonical) return line + '\n';
  line += '|';
  for (const char letter : row) line += letter >= ' ' && letter <= '~' ? letter : '.';
  return line + "|\n";
}

int hexdump(const Words& words) {
  const Options options(words, "Cvn:s:", 0, 1);
  const File input(options.operands.empty() ? "-" : options.operands[0]);
  uint64_t offset = options.number('s', 0), left = options.number('n', UINT64_MAX);
  if (offset > LLONG_MAX) throw Error("the offset is too large");
  skip(input.fd, offset, 4096);
  std::string previous, waiting;
  bool starred = false;
  for (bool more = true; more;) {
    const std::string block = left ? read_some(input.fd, std::min<uint64_t>(left, 4096)) : "";
    left -= block.size();
    waiting += block;
    more = !block.empty();
    std::string output;
    std::string_view rest = waiting;
    while (rest.size() >= (more ? 16U : 1U)) {
      const std::string_view row = rest.substr(0, 16);
      const bool repeats = row == previous && !options.has('v');
      if (!std::exchange(starred, repeats) || !repeats)
        output += repeats ? "*\n" : hex_row(offset, row, options.has('C'));
      previous = row;
      rest.remove_prefix(row.size());
      offset += row.size();
    }
    waiting.erase(0, waiting.size() - rest.size());
    print(output);
  }
  if (offset) print(fmt::format("{:0{}x}\n", offset, options.has('C') ? 8 : 7));
  return 0;
}

const Program kCmp("cmp", "[-s] FILE [FILE]", cmp);
const Program kDd("dd",
                  "[if=FILE] [of=FILE] [bs=N] [count=N] [skip=N] [seek=N] [conv=notrunc,fsync] "
                  "[iflag=fullblock,nonblock] [oflag=append,nonblock] [status=none]",
                  dd);
const Program kHexdump("hexdump", "[-Cv] [-n BYTES] [-s OFFSET] [FILE]", hexdump);

}  // namespace
}  // namespace drydock::shell
