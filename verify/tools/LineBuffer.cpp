// Preloaded into the compiler whose dumps weir-check reads. MLIR prints them to
// standard error without a buffer, at a system call for every two or three
// bytes, which takes longer than the compile itself. This writes whole lines,
// so a crash loses none.

#include <array>
#include <cerrno>
#include <cstring>
#include <sys/syscall.h>
#include <unistd.h>

namespace {
struct Line {
  ~Line() { flush(); }

  void flush() {
    for (size_t done = 0; done < size;) {
      ssize_t count =
          syscall(SYS_write, STDERR_FILENO, &bytes[done], size - done);
      if (count < 0 && errno != EINTR)
        break;
      done += count < 0 ? 0 : count;
    }
    size = 0;
  }

  std::array<char, 4096> bytes;
  size_t size = 0;
};
} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t write(int file, const void *data, size_t size) {
  if (file != STDERR_FILENO)
    return syscall(SYS_write, file, data, size);
  static thread_local Line line;
  if (size > line.bytes.size() - line.size)
    line.flush();
  if (size > line.bytes.size())
    return syscall(SYS_write, file, data, size);
  std::memcpy(line.bytes.data() + line.size, data, size);
  line.size += size;
  if (std::memchr(data, '\n', size))
    line.flush();
  return static_cast<ssize_t>(size);
}
