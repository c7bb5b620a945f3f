// Writes programs of `stream.cmd.*` and `stream.resource.*` ops that are right:
// they have no race, read no unwritten byte, and free nothing early.
//
// Each storage lists the accesses that may still be in flight, each with its
// timepoint. An op waits for just those that it conflicts with.
//
// CommandWriter.cpp has the bookkeeping and the frame of the program,
// CommandRegions.cpp the commands, CommandStorage.cpp the ops on the host, and
// CommandControl.cpp the regions and blocks.

#ifndef WEIR_FUZZ_COMMANDWRITER_H
#define WEIR_FUZZ_COMMANDWRITER_H

#include "Generate/LineWriter.h"

#include <bitset>

namespace weir::fuzz {

class CommandWriter : public LineWriter {
public:
  CommandWriter(ArrayRef<uint8_t> bytes, Profile profile);
  std::string write();

private:
  enum Feature : uint8_t {
    kForLoops,
    kWhileLoops,
    kBranches,
    kBlocks,
    kDynamicSizes,
    kDynamicOffsets,
    kHostAccess,
    kSubviews,
    kPacks,
    kConstants,
    kOwners,
    kCacheOps,
    kFiles,
    // A program that only moves data has none of those that follow.
    kKernels,
    kDevices,
    kGlobals,
    kFences,
    kCalls,
    kCollectives,
    kParameters,
    kFeatureCount
  };
  /// These are ordered as storage is, and so have the first numbers.
  enum Shared : uint8_t { kParameter, kChannel, kFile, kSharedCount };
  static constexpr unsigned kNoEnd = ~0U;

  struct Access {
    unsigned storage;
    bool isWrite = true;
    /// The bytes of the storage that it may touch.
    unsigned begin = 0, end = kNoEnd;
    std::string timepoint;

    bool conflictsWith(const Access &other) const;
  };
  using Accesses = SmallVector<Access, 4>;

  /// A resource, all of whose bytes are written. It has at least 16.
  struct Buffer {
    std::string name, size;
    StringRef lifetime;
    unsigned storage;
    /// Where it starts in its storage.
    unsigned base = 0;

    std::string getType() const;
    std::string getSizedType() const { return getType() + "{" + size + "}"; }
    /// Its name inside an execute region.
    std::string getInnerName() const { return name + "_in"; }
  };
  struct Storage {
    Accesses pending;
    bool isWritable = true;
    /// All of it, if it is an `alloca` that the function may free.
    std::optional<Buffer> allocation;
  };
  struct Range {
    Buffer buffer;
    std::string offset, length;
    Access access;

    std::string getExtent() const;
    /// As a command names it, with its type.
    std::string getBinding() const;
  };
  /// Commands for an execute region, with all that they touch.
  struct Commands {
    SmallVector<std::string> lines;
    Accesses accesses;
    SmallVector<Buffer, 2> buffers;

    void add(std::string line, ArrayRef<Range> ranges);
    void append(const Commands &more, StringRef indent = "");
  };
  /// What the regions of one op, or the blocks of one construct, have in
  /// common. They pass on a timepoint for the storage that is older than they
  /// are, and perhaps an allocation with a timepoint of its own.
  struct Frame {
    /// The older storage that they may write, and that which they have read.
    std::set<unsigned> written, read;
    /// Empty if they pass on no allocation.
    std::string size;
    SmallVector<std::string> types, initial;
  };
  using Names = SmallVector<std::string>;

  // CommandWriter.cpp
  bool has(Feature feature) const { return features[feature]; }
  unsigned weigh(Feature feature, unsigned weight) const {
    return has(feature) ? weight : 0;
  }
  std::string on();
  std::string pickSize();
  std::string pickScalar() { return step.pick(scalars); }
  Buffer makeBuffer(std::string name, std::string size, StringRef lifetime,
                    const std::string &ready);
  Range getWhole(const Buffer &buffer, bool isWrite);
  Range getPart(const Buffer &buffer, bool isWrite, unsigned offset,
                unsigned length);
  std::optional<Range> findRange(bool isWrite, unsigned length,
                                 ArrayRef<Access> avoided = {},
                                 unsigned alignment = 4);
  Range pickRange(bool isWrite, unsigned length);
  std::string emitJoin(Names timepoints);
  Names findConflicts(ArrayRef<Access> accesses) const;
  std::string emitWait(ArrayRef<Access> accesses);
  void record(ArrayRef<Access> accesses, const std::string &timepoint);
  void emitAsync(ArrayRef<Access> accesses, StringRef op,
                 const std::string &rest);
  Buffer emitHostWait(Buffer buffer, bool isWrite);
  void writeSteps(unsigned count);
  void writeArguments();
  std::string writeResults();

  // CommandRegions.cpp
  void addFill(Commands &commands, const Range &target, unsigned width = 4);
  void addCopy(Commands &commands, const Range &source, const Range &target);
  void addDispatch(Commands &commands, ArrayRef<Range> ranges,
                   StringRef lastMode);
  void addTransform(Commands &commands, const Range &source,
                    const Range &target);
  Commands pickCommand(ArrayRef<Access> avoided, unsigned nesting);
  Commands pickGroup(ArrayRef<Access> avoided, unsigned nesting,
                     bool isConcurrent);
  void addCall(Commands &commands, const Range &source, const Range &target);
  void addCollective(Commands &commands, const Range &source,
                     const Range &target);
  void addCacheOp(Commands &commands, const Range &target);
  void emitExecute(const Commands &commands);
  void writeExecute();

  // CommandStorage.cpp
  Buffer emitAlloca(const std::string &size, StringRef lifetime);
  Buffer emitFilled(const std::string &size, StringRef lifetime);
  void emitDealloca(unsigned storage);
  void forget(unsigned storage);
  std::string pickBytes(unsigned count);
  std::string emitHostBuffer();
  void writeAlloca();
  void writeDealloca();
  void writeSubview();
  void writePack();
  void writeConstants();
  void writeMapping();
  void writeFileAccess();
  void writeParameter();
  void writeStaging();
  void writeOwners();

  // CommandControl.cpp
  Frame openFrame(bool isLoop);
  Names handOver(const std::string &size);
  void receive(const Frame &frame, ArrayRef<std::string> names);
  std::string writeArm(Frame &frame, ArrayRef<std::string> names,
                       function_ref<void()> start = {});
  void writeIf();
  void writeFor();
  void writeWhile();
  void writeDiamond();
  void writeBlockLoop();

  Profile profile;
  std::bitset<kFeatureCount> features;
  std::vector<Storage> storages = std::vector<Storage>(kSharedCount);
  /// Those in scope that may be used, oldest first.
  std::vector<Buffer> buffers;
  /// Storage with a lower number is older than the innermost region.
  unsigned firstLocal = 0;
  /// Storage with a lower number is not the function's own.
  unsigned firstOwn = 0;
  /// `offsets` are 0, 4, 8 or 12, and `frees` the timepoints of deallocas.
  Names scalars, conditions, offsets, frees;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_COMMANDWRITER_H
