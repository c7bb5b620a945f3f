#include "Pipeline/Weights.h"

#include "mlir/Bytecode/Encoding.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Endian.h"

#include <deque>

namespace weir {

namespace Section = bytecode::Section;

static constexpr StringLiteral kMagic = "ML\xefR";
static constexpr uint8_t kHasAlignment = 0x80, kBlob = 0;
static constexpr uint64_t kMostBytes = 1024;

namespace {
/// Past the end it gives zeros, and remembers that.
struct Cursor {
  StringRef take(uint64_t size) {
    hasOverrun |= size > rest.size();
    StringRef taken = rest.take_front(size);
    rest = rest.drop_front(taken.size());
    return taken;
  }
  uint8_t takeByte() {
    StringRef byte = take(1);
    return byte.empty() ? 0 : byte.front();
  }
  /// The trailing zeros of the first byte count the bytes that follow.
  uint64_t takeNumber() {
    uint8_t first = takeByte();
    unsigned more = llvm::countr_zero(first);
    uint64_t value = 0;
    for (unsigned index = 0; index < more; ++index)
      value |= uint64_t{takeByte()} << 8 * index;
    return more == 8 ? value : value << (7 - more) | first >> (more + 1);
  }
  /// A count of things that take a byte or more each.
  uint64_t takeCount() {
    uint64_t count = takeNumber();
    hasOverrun |= count > rest.size();
    return hasOverrun ? 0 : count;
  }

  StringRef rest;
  bool &hasOverrun;
};

struct Part {
  uint64_t alignment = 1;
  StringRef data;
};
} // namespace

/// In the longest form, which holds any number.
static std::string encode(uint64_t value) {
  std::string bytes(1 + sizeof(value), 0);
  llvm::support::endian::write64le(&bytes[1], value);
  return bytes;
}

namespace {
class WeightRemover {
public:
  /// If `taken` is set, it gets what is needed to put the weights back.
  explicit WeightRemover(Weights *taken) : taken(taken) {}
  llvm::Error run(StringRef bytecode, raw_ostream &stream) {
    Cursor file = open(bytecode);
    bool isKnown = file.take(kMagic.size()) == kMagic &&
                   file.takeNumber() == bytecode::kVersion;
    file.take(file.rest.find('\0') + 1);
    StringRef header = bytecode.drop_back(file.rest.size());
    while (isKnown && !file.rest.empty() && !hasOverrun) {
      auto [id, part] = takePart(file, bytecode);
      parts[id] = part;
    }
    if (isKnown) {
      readStrings();
      replaceAttributes(findBuiltinDialect());
    }
    if (!isKnown || hasOverrun)
      return llvm::createStringError("it is no bytecode that Weir can read");
    if (hasClash)
      return llvm::createStringError(
          "the module has a resource whose name starts with '" + kWeightName +
          "', which Weir needs for its own; rename it");

    uint64_t start = stream.tell();
    stream << header;
    for (auto [id, part] : parts) {
      stream << static_cast<char>(id | kHasAlignment)
             << encode(part.data.size()) << encode(part.alignment);
      stream << std::string(
                    llvm::offsetToAlignment(stream.tell() - start,
                                            llvm::Align(part.alignment)),
                    static_cast<char>(bytecode::kAlignmentByte))
             << part.data;
    }
    return llvm::Error::success();
  }

private:
  Cursor open(StringRef data) { return {data, hasOverrun}; }
  void set(Section::ID id, std::string data) {
    parts[id].data = rewritten.emplace_back(std::move(data));
  }

  std::pair<uint8_t, Part> takePart(Cursor &cursor, StringRef file) {
    uint8_t id = cursor.takeByte();
    uint64_t size = cursor.takeNumber();
    Part part;
    if (id & kHasAlignment) {
      part.alignment = cursor.takeNumber();
      hasOverrun |= !llvm::isPowerOf2_64(part.alignment);
      if (!hasOverrun)
        cursor.take(llvm::offsetToAlignment(cursor.rest.data() - file.data(),
                                            llvm::Align(part.alignment)));
    }
    part.data = cursor.take(size);
    return {id & ~kHasAlignment, part};
  }

  /// Their sizes come first, from the last to the first.
  void readStrings() {
    Cursor cursor = open(parts[Section::kString].data);
    std::vector<uint64_t> sizes(cursor.takeCount());
    for (uint64_t &size : llvm::reverse(sizes))
      size = cursor.takeNumber();
    for (uint64_t size : sizes)
      strings.push_back(cursor.take(size).str());
  }

  void writeStrings() {
    std::string data = encode(strings.size());
    for (const std::string &text : llvm::reverse(strings))
      data += encode(text.size());
    set(Section::kString, data + llvm::join(strings, ""));
  }

  uint64_t findBuiltinDialect() {
    StringRef section = parts[Section::kDialect].data;
    Cursor cursor = open(section);
    uint64_t count = cursor.takeCount();
    for (uint64_t index = 0; index < count; ++index) {
      uint64_t entry = cursor.takeNumber(), name = entry >> 1;
      if (name < strings.size() &&
          strings[name].c_str() == StringRef("builtin"))
        return index;
      // Its version.
      if (entry & 1)
        takePart(cursor, section);
    }
    return count;
  }

  struct Resource {
    uint64_t key;
    uint8_t kind;
    StringRef value;
    /// Whether all attributes that refer to it could do without its bytes.
    std::optional<bool> isWeight;
  };
  struct ResourceGroup {
    uint64_t owner;
    std::vector<Resource> resources;
  };

  /// Gives those of dialects, to which attributes refer by their positions.
  std::vector<Resource *> readResources() {
    StringRef section = parts.lookup(Section::kResourceOffset).data;
    Cursor cursor = open(section),
           values = open(parts.lookup(Section::kResource).data);
    externalGroups = section.empty() ? 0 : cursor.takeNumber();
    std::vector<Resource *> ofDialects;
    while (!cursor.rest.empty()) {
      ResourceGroup &group =
          groups.emplace_back(ResourceGroup{cursor.takeNumber()});
      for (uint64_t count = cursor.takeCount(); count; --count) {
        uint64_t key = cursor.takeNumber();
        StringRef value = values.take(cursor.takeNumber());
        hasOverrun |= key >= strings.size();
        group.resources.push_back({key, cursor.takeByte(), value});
      }
      if (groups.size() > externalGroups)
        llvm::append_range(ofDialects,
                           llvm::make_pointer_range(group.resources));
    }
    return ofDialects;
  }

  /// A blob is its alignment, its size, padding and its bytes.
  void writeBlob(const Resource &resource, std::string &values) {
    Cursor blob = open(resource.value);
    uint64_t alignment = blob.takeNumber();
    uint64_t size = blob.takeNumber();
    StringRef bytes = blob.rest.take_back(size);
    hasOverrun |= !llvm::isPowerOf2_64(alignment);
    if (hasOverrun)
      return;
    if (resource.isWeight.value_or(false) && bytes.size() > kMostBytes) {
      if (taken)
        taken->resources.push_back(
            {StringRef(strings[resource.key]).drop_back().str(),
             static_cast<uint32_t>(alignment), bytes});
      return;
    }
    // A section that happened to be aligned does not say that it must be.
    uint64_t &needed = parts[Section::kResource].alignment;
    needed = std::max(needed, alignment);
    values += encode(alignment) + encode(bytes.size());
    values.resize(llvm::alignTo(values.size(), alignment),
                  static_cast<char>(bytecode::kAlignmentByte));
    values += bytes;
  }

  void writeResources() {
    std::string offsets = encode(externalGroups), values;
    for (const ResourceGroup &group : groups) {
      offsets += encode(group.owner) + encode(group.resources.size());
      for (const Resource &resource : group.resources) {
        size_t start = values.size();
        if (resource.kind == kBlob && !resource.value.empty())
          writeBlob(resource, values);
        else
          values += resource.value;
        offsets += encode(resource.key) + encode(values.size() - start) +
                   static_cast<char>(resource.kind);
      }
    }
    set(Section::kResourceOffset, offsets);
    set(Section::kResource, values);
  }

  /// Gives the bytes of each type. Those of one that is not builtin are empty.
  std::vector<StringRef> readTypes(uint64_t builtin) {
    Cursor offsets = open(parts[Section::kAttrTypeOffset].data),
           entries = open(parts[Section::kAttrType].data);
    uint64_t attributes = offsets.takeNumber(), seen = 0;
    offsets.takeNumber();
    std::vector<StringRef> types;
    while (!offsets.rest.empty())
      for (uint64_t dialect = offsets.takeNumber(), count = offsets.takeCount();
           count; --count) {
        uint64_t sizeAndForm = offsets.takeNumber();
        StringRef entry = entries.take(sizeAndForm >> 1);
        if (seen++ >= attributes)
          types.push_back(dialect == builtin && sizeAndForm & 1 ? entry : "");
      }
    return types;
  }

  bool isTensorOfWholeBytes(ArrayRef<StringRef> types, uint64_t type) {
    constexpr uint64_t kInteger = 0, kBFloat16 = 3, kFloat64 = 6, kTensor = 13;
    if (type >= types.size() || types[type].empty())
      return false;
    Cursor tensor = open(types[type]);
    if (tensor.takeNumber() != kTensor)
      return false;
    for (uint64_t rank = tensor.takeCount(); rank; --rank)
      tensor.takeNumber();
    type = tensor.takeNumber();
    if (type >= types.size() || types[type].empty())
      return false;
    Cursor element = open(types[type]);
    uint64_t kind = element.takeNumber();
    return kind == kInteger ? llvm::is_contained({8U, 16U, 32U, 64U},
                                                 element.takeNumber() >> 2)
                            : kind >= kBFloat16 && kind <= kFloat64;
  }

  void replaceAttributes(uint64_t builtin) {
    constexpr uint64_t kDenseResource = 16, kDense = 18;
    Cursor offsets = open(parts[Section::kAttrTypeOffset].data),
           entries = open(parts[Section::kAttrType].data);
    uint64_t attributes = offsets.takeNumber(), seen = 0;
    std::vector<Resource *> resources = readResources();
    std::vector<StringRef> types = readTypes(builtin);
    ResourceGroup names{builtin};
    std::string newOffsets = encode(attributes) + encode(offsets.takeNumber()),
                newEntries;
    auto rewrite = [&](StringRef entry) {
      Cursor fields = open(entry);
      uint64_t kind = fields.takeNumber();
      if (kind != kDenseResource &&
          (kind != kDense || entry.size() <= kMostBytes))
        return entry.str();
      uint64_t type = fields.takeNumber(), number = fields.takeNumber();
      bool isWeight = !taken || isTensorOfWholeBytes(types, type);
      if (kind == kDenseResource && number < resources.size())
        resources[number]->isWeight =
            isWeight && resources[number]->isWeight.value_or(true);
      if (kind == kDenseResource || !isWeight)
        return entry.str();
      if (taken)
        taken->dense.push_back(fields.take(number));
      uint64_t position = names.resources.size();
      names.resources.push_back({strings.size(), kBlob});
      strings.push_back(formatv("{0}{1}", kWeightName, position).str() + '\0');
      return encode(kDenseResource) + encode(type) +
             encode(resources.size() + position);
    };
    while (!offsets.rest.empty()) {
      uint64_t dialect = offsets.takeNumber(), count = offsets.takeCount();
      newOffsets += encode(dialect) + encode(count);
      for (; count; --count) {
        uint64_t sizeAndForm = offsets.takeNumber();
        bool isBinary = sizeAndForm & 1;
        StringRef entry = entries.take(sizeAndForm >> 1);
        size_t start = newEntries.size();
        newEntries += seen++ < attributes && dialect == builtin && isBinary
                          ? rewrite(entry)
                          : entry.str();
        newOffsets += encode((newEntries.size() - start) << 1 | isBinary);
      }
    }
    set(Section::kAttrTypeOffset, newOffsets);
    set(Section::kAttrType, newEntries);
    hasClash =
        !names.resources.empty() && !hasOverrun &&
        llvm::any_of(resources, [&](Resource *resource) {
          return StringRef(strings[resource->key]).starts_with(kWeightName);
        });
    groups.push_back(names);
    writeResources();
    writeStrings();
  }

  uint64_t externalGroups = 0;
  std::deque<ResourceGroup> groups;
  Weights *taken;
  bool hasOverrun = false, hasClash = false;
  MapVector<uint8_t, Part> parts;
  std::deque<std::string> rewritten;
  /// Each with its final null.
  std::vector<std::string> strings;
};
} // namespace

llvm::Error writeWithoutWeights(StringRef bytecode, raw_ostream &stream) {
  return WeightRemover(nullptr).run(bytecode, stream);
}

llvm::Expected<Weights> takeWeights(StringRef bytecode, raw_ostream &stream) {
  Weights weights;
  if (llvm::Error error = WeightRemover(&weights).run(bytecode, stream))
    return error;
  return weights;
}

} // namespace weir
