// The state of a program that is being generated. Size, device, liveness and
// aliasing are tracked while it is written, so nothing needs filtering.
//
// Generator.cpp has the frame of the program, GenerateWork.cpp its ops,
// GenerateBoundary.cpp those that deal with the outside, and
// GenerateControl.cpp its regions and blocks.

#ifndef WEIR_FUZZ_PROGRAMWRITER_H
#define WEIR_FUZZ_PROGRAMWRITER_H

#include "Generate/LineWriter.h"

#include <bitset>
#include <deque>

namespace weir::fuzz {

enum Feature : uint8_t {
  kAlways,
  kForLoops,
  kWhileLoops,
  kBranches,
  kBlocks,
  kInPlace,
  kDevices,
  kHostAccess,
  kGlobals,
  kCalls,
  kAsserts,
  kFences,
  kBarriers,
  kSubviews,
  kRanges,
  kDynamicSizes,
  kRegions,
  kCollectives,
  kParameters,
  kSelects,
  kStaleReads,
  kFoldShapes,
  kQueueMasks,
  kUnplaced,
  kExternalCalls,
  kBufferViews,
  kTestOps,
  kInitializer,
  kLowered,
  kFeatureCount
};

/// A resource that the program has made.
struct Resource {
  std::string name, size;
  unsigned device = 0;
  /// The storage that it may be, as sorted numbers.
  SmallVector<unsigned, 2> roots;
  /// Cleared once nothing may use it again.
  bool isLive = true;
  bool isUsed = false;

  std::string getType() const;
  std::string getSizedType() const { return getType() + "{" + size + "}"; }
};

/// Whether the two cannot be the same storage.
bool isApart(const Resource &a, const Resource &b);

/// Writes the async level. The virtual methods are all that another level of
/// SSA resources must replace to get its regions and blocks from here.
class ProgramWriter : public LineWriter {
public:
  ProgramWriter(ArrayRef<uint8_t> bytes, Style style);
  virtual ~ProgramWriter() = default;
  virtual std::string write();

protected:
  using Filter = function_ref<bool(const Resource &)>;
  struct Range {
    std::string offset, end, length;
    std::string getText() const {
      return formatv("[{0} to {1} for {2}]", offset, end, length);
    }
  };
  /// What a region or a block gives or carries.
  struct Slot {
    std::string size;
    unsigned device;
    SmallVector<unsigned, 2> roots;
    /// The loop may write it in place.
    bool isOwned = false;
  };
  /// All globals may be one storage.
  static constexpr unsigned kGlobalRoot = 0;

  // Generator.cpp
  bool has(Feature feature) const { return features[feature]; }
  unsigned weigh(Feature feature, unsigned weight) const {
    return has(feature) ? weight : 0;
  }
  virtual std::string getResourceType() const { return Resource().getType(); }
  std::string getDeviceLines() const;
  std::string getAffinity(unsigned device) const;
  std::string on(unsigned device);
  unsigned makeRoot();
  Resource &define(std::string name, std::string size, unsigned device,
                   ArrayRef<unsigned> roots = {});
  Resource *find(Filter filter);
  Resource &pickResource();
  Resource &pickResource(const std::string &size, Filter filter);
  Resource &pickWritable();
  bool isWritable(const Resource &resource) const;
  void retire(const Resource &resource);
  Resource &defineWritten(std::string name, const Resource &target);
  virtual std::string pickSize();
  std::string pickScalar() { return step.pick(scalars); }
  Range pickRange(const Resource &resource);
  Range pickSmallRange();
  void writeSteps(unsigned count);
  virtual void writeStep();
  std::string writeReturn();

  // GenerateWork.cpp
  virtual Resource &emitDispatch(const std::string &size,
                                 Resource *tied = nullptr);
  Resource &emitClone(Resource &source);
  std::string emitStaging(Resource &source);
  void emitLoad(const std::string &staged, const std::string &size);
  void writeDispatch() { emitDispatch(pickSize()); }
  void writeTiedDispatch();
  virtual void writeSplat();
  void writeClone() { emitClone(pickResource()); }
  void writeSlice();
  void writeFill();
  void writeUpdate();
  void writeTransfer();
  void writeBarrier();
  void writeSubview();
  void writeCollective();
  void writeTwoResults();
  void writeLoad();
  void writeStore();
  void writeSelect();
  void writeGlobal();
  void writeCall();
  void writeAssert();
  void writeRegion();
  void writeFoldShape();

  // GenerateBoundary.cpp
  void writeParameter();
  void writeFencedCall();
  void writeTestOp();
  void writeExternalCall();
  void writeBufferView();

  // GenerateControl.cpp
  void writeScope(function_ref<void()> start, function_ref<void()> finish);
  SmallVector<Slot> pickSlots();
  std::string pickYields(MutableArrayRef<Slot> slots);
  SmallVector<Slot> pickCarried(SmallVectorImpl<std::string> &initial);
  SmallVector<std::string> defineSlots(ArrayRef<Slot> slots);
  std::string listTypes(size_t count) const;
  std::string listArguments(ArrayRef<std::string> names) const;
  void defineResults(ArrayRef<std::string> names, ArrayRef<Slot> slots);
  void writeIf();
  void writeFor();
  void writeWhile();
  void writeDiamond();
  void writeBlockLoop();
  void writeUnreachable();

  Profile profile;
  bool hasValueTies;
  std::bitset<kFeatureCount> features;
  unsigned deviceCount = 1;
  /// It can be signalled only once.
  bool hasUsedTestFence = false;

  /// In scope, oldest first. A deque, so that references stay valid.
  std::deque<Resource> resources;
  SmallVector<std::string> scalars, conditions, timepoints;
  unsigned rootCount = kGlobalRoot + 1;
  /// Storage with a lower number is older than the innermost loop.
  unsigned firstLoopRoot = 0;
  /// Storage that must not be written here, since older values may be it.
  DenseSet<unsigned> frozenRoots;
};

} // namespace weir::fuzz

#endif // WEIR_FUZZ_PROGRAMWRITER_H
