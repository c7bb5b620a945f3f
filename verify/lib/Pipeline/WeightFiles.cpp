#include "Pipeline/Weights.h"
#include "Support/Files.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/Process.h"

namespace weir {

llvm::Error makeMappable(const std::string &path) {
  // LLVM maps a file of four pages or more, if it ends inside a page.
  uint64_t page = llvm::sys::Process::getPageSizeEstimate(), size = 0;
  if (llvm::sys::fs::file_size(path, size) || (size >= 4 * page && size % page))
    return llvm::Error::success();
  llvm::Expected<std::string> bytes = readFile(path);
  if (!bytes || !isBytecode(llvm::MemoryBufferRef(*bytes, "")))
    return bytes.takeError();
  // The name of the producer comes first, and takes the padding.
  return writeFile(path,
                   bytes->insert(bytes->find('\0'),
                                 4 * page + (size % page ? 0 : page / 2), ' '));
}

std::optional<std::string> packBooleans(StringRef text) {
  constexpr StringLiteral kOpening = "dense<\"0x";
  if (!text.contains("xi1>") || !text.contains(kOpening))
    return std::nullopt;
  auto parts = llvm::to_vector(llvm::split(text, kOpening));
  std::string packed = parts.front().str();
  for (StringRef part : llvm::drop_begin(parts)) {
    StringRef digits = part.take_while(llvm::isHexDigit),
              rest = part.drop_front(digits.size()),
              type = rest.split('<').second;
    uint64_t count = 1;
    for (uint64_t extent = 0;
         !type.consumeInteger(10, extent) && type.consume_front("x");)
      count *= extent;
    packed += kOpening;
    if (type.starts_with("i1>") && count > 1 && digits.size() == 2 * count) {
      std::vector<uint8_t> bits(llvm::divideCeil(count, 8));
      for (uint64_t index : llvm::seq(count))
        bits[index / 8] |= (llvm::hexDigitValue(digits[2 * index + 1]) & 1)
                           << index % 8;
      packed += llvm::toHex(bits);
    } else {
      packed += digits;
    }
    packed += rest;
  }
  return packed;
}

void writeWithWeights(StringRef text, const Weights &weights,
                      raw_ostream &stream) {
  std::string marker = ("dense_resource<" + kWeightName).str();
  for (size_t at = 0; (at = text.find(marker)) != StringRef::npos;) {
    StringRef rest = text.drop_front(at + marker.size());
    if (size_t number = 0;
        !rest.consumeInteger(10, number) && number < weights.dense.size())
      stream << text.take_front(at) << "dense<\"0x"
             << llvm::toHex(weights.dense[number]) << '"';
    else
      stream << text.drop_back(rest.size());
    text = rest;
  }
  stream << text;
  for (const Weights::Resource &resource : weights.resources) {
    llvm::support::ulittle32_t alignment(resource.alignment);
    stream << "{-# dialect_resources: {builtin: {\"";
    llvm::printEscapedString(resource.name, stream);
    stream << "\": \"0x"
           << llvm::toHex(StringRef(reinterpret_cast<const char *>(&alignment),
                                    sizeof alignment))
           << llvm::toHex(resource.bytes) << "\"}} #-}\n";
  }
}

} // namespace weir
