#include "Pipeline/Launch.h"
#include "Report/Report.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <cstdio>
#include <fcntl.h>
#include <sys/wait.h>

namespace weir {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

static std::string unwrap(const std::string &tool) {
  SmallString<128> launcher;
  auto text = llvm::MemoryBuffer::getFile(tool);
  if (!text || !(*text)->getBuffer().starts_with("#!") ||
      !(*text)->getBuffer().contains("\nfrom iree.") ||
      fs::real_path(tool, launcher))
    return tool;
  std::error_code error;
  for (fs::directory_iterator python(
           path::parent_path(path::parent_path(launcher)) + "/lib", error),
       end;
       !error && python != end; python.increment(error))
    for (StringRef folder : {"compiler/_mlir_libs", "_runtime_libs"})
      if (std::string bare =
              formatv("{0}/site-packages/iree/{1}/{2}", python->path(), folder,
                      path::filename(launcher));
          fs::can_execute(bare))
        return bare;
  return tool;
}

std::string findBareProgram(const std::string &tool) {
  static llvm::StringMap<std::string> known;
  auto [entry, isNew] = known.try_emplace(tool);
  if (isNew)
    entry->second = unwrap(tool);
  return entry->second;
}

llvm::Expected<std::string> findCompanion(StringRef tool, StringRef name) {
  llvm::ErrorOr<std::string> found =
      llvm::sys::findProgramByName(name, {path::parent_path(tool)});
  if (!found)
    found = llvm::sys::findProgramByName(name);
  if (SmallString<128> whole(found ? *found : "");
      found && !fs::make_absolute(whole))
    return std::string(whole);
  return llvm::createStringError(formatv(
      "{0} is neither beside {1} nor on PATH", name, path::filename(tool)));
}

std::string findProgram(StringRef name) {
  llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name);
  if (!found)
    found = llvm::sys::findProgramByName(
        name, {path::parent_path(fs::getMainExecutable("", nullptr))});
  SmallString<128> whole(found ? *found : "");
  return fs::can_execute(whole) && !fs::make_absolute(whole)
             ? std::string(whole)
             : "";
}

static llvm::Error explainStatus(StringRef compiler, int status) {
  if (WIFSIGNALED(status))
    return llvm::createStringError(
        formatv("{0} crashed: {1}", compiler, strsignal(WTERMSIG(status))));
  return status == 0
             ? llvm::Error::success()
             : llvm::createStringError(formatv("{0} failed, with exit code {1}",
                                               compiler, WEXITSTATUS(status)));
}

Environment preloadLineBuffer() {
  SmallString<128> path(llvm::sys::path::parent_path(
      llvm::sys::fs::getMainExecutable("", nullptr)));
  llvm::sys::path::append(path, "../lib/libweir-line-buffer.so");
  if (!llvm::sys::fs::exists(path) ||
      path.find_first_of(" :") != StringRef::npos)
    return {};
  auto get = [](StringRef name) {
    return llvm::sys::Process::GetEnv(name).value_or("");
  };
  // A compiler that is built with ASan wants that to be loaded first.
  return {{"LD_PRELOAD", get("LD_PRELOAD") + ":" + std::string(path)},
          {"ASAN_OPTIONS", "verify_asan_link_order=0:" + get("ASAN_OPTIONS")}};
}

llvm::Error runByLines(const Words &words, function_ref<void(StringRef)> onLine,
                       const Environment &environment) {
  std::string command;
  for (const auto &[name, value] : environment)
    command += name + "=" + quoteCommand(value) + " ";
  command += "exec " + quoteCommand(words) + " 2>&1";
  // NOLINTNEXTLINE(cert-env33-c): each word is quoted.
  FILE *pipe = popen(command.c_str(), "re");
  if (!pipe)
    return llvm::createFileError(words.front(), llvm::errnoAsErrorCode());
  // The compiler then goes on while a dump is parsed.
  constexpr int kPipeBytes = 1 << 20;
  fcntl(fileno(pipe), F_SETPIPE_SZ, kPipeBytes);
  char *line = nullptr;
  size_t capacity = 0;
  for (ssize_t length = 0; (length = getline(&line, &capacity, pipe)) > 0;)
    onLine(StringRef(line, length).rtrim('\n'));
  free(line);
  return explainStatus(words.front(), pclose(pipe));
}

llvm::Error runInheriting(const Words &words) {
  SmallVector<StringRef> arguments(words.begin(), words.end());
  std::string problem;
  int status = llvm::sys::ExecuteAndWait(words.front(), arguments, std::nullopt,
                                         {}, 0, 0, &problem);
  return status ? llvm::createStringError(
                      formatv("{0} failed{1}{2}", path::filename(words.front()),
                              problem.empty() ? "" : ": ", problem))
                : llvm::Error::success();
}

} // namespace weir
