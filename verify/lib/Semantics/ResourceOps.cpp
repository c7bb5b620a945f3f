// stream.resource.* and stream.file.*, and the memrefs of plain MLIR.

#include "Dialect/Stream/ResourceOps.h"
#include "Dialect/Stream/AsyncOps.h"
#include "Dialect/Stream/HostOps.h"
#include "Semantics/Constants.h"
#include "Semantics/Step.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace weir::prover {

using namespace stream;

template <typename OpT>
static void allocate(Step &s, OpT op) {
  s.placeWork();
  Term size = s.scalar(op.getStorageSizeMutable());
  s.machine.recordWork(Work::Allocation, size, s.machine.site.devices);
  s.fresh(op.getResult(), size);
}

static void runPack(Step &s, ResourcePackOp op) {
  auto intervals = s.attribute<ArrayAttr>("lifetime_intervals");
  if (!op.getOffsetMutable().empty() &&
      !s.scalar(op.getOffsetMutable()[0])->is(0))
    s.machine.giveUp("packing from an offset has no model");
  SmallVector<Packing::Slice> slices;
  for (Term size : s.scalars(op.getDynamicSliceSizes())) {
    auto get = [&](size_t end) {
      return cast<IntegerAttr>(intervals[2 * slices.size() + end]).getInt();
    };
    slices.push_back({get(0), get(1), size});
  }
  uint64_t name = s.terms.getName("pack", intervals.getAsOpaquePointer(),
                                  s.attribute("affinity").getAsOpaquePointer());
  for (auto [result, term] :
       llvm::zip_equal(op->getResults(), s.machine.pack(name, slices)))
    s.define(result, term);
}

static void runTryMap(Step &s, ResourceTryMapOp op) {
  Ref buffer = s.storage(op.getSourceMutable());
  if (!buffer.cell->isStatic)
    s.machine.giveUp("only a constant buffer can be mapped");
  Place place = s.machine.locate(
      buffer, buffer.size,
      s.range(op.getSourceOffsetMutable(), op.getResultSizeMutable()));
  Term isMapped = s.terms.make(Kind::Apply, 1, s.machine.observe(place),
                               s.takeName("can map"));
  s.define(op.getDidMap(), isMapped);
  s.define(op.getResult(),
           s.machine.createConstant(s.machine.peek(place), place.range.length,
                                    isMapped));
}

static void addAllocation(Table &table) {
  table.add<ResourceAllocOp>([](Step &s, ResourceAllocOp op) {
    s.waive("uninitialized", "the bytes are unwritten with or without it");
    allocate(s, op);
  });
  table.add<ResourceAllocaOp>([](Step &s, ResourceAllocaOp op) {
    s.waive("indeterminate_lifetime", "it only keeps passes from freeing it");
    s.define(op.getResultTimepoint(),
             s.machine.submit(s.moment(op.getAwaitTimepointMutable()),
                              [&] { allocate(s, op); }));
  });
  table.add<ResourceDeallocaOp>([](Step &s, ResourceDeallocaOp op) {
    for (StringRef name : {"affinity", "prefer_origin"})
      s.waive(name, "any queue can free storage");
    Ref ref = s.sized(op.getResourceMutable(), op.getResourceSizeMutable());
    s.define(op, s.machine.submit(s.moment(op.getAwaitTimepointMutable()),
                                  [&] { s.machine.free(ref); }));
  });
  table.add<ResourcePackOp>(runPack);
  table.add<ResourceConstantsOp>([](Step &s, ResourceConstantsOp op) {
    s.placeWork();
    s.define(op.getResultTimepoint(), s.machine.submit(nullptr, [&] {
      for (auto [result, size, value] :
           llvm::zip_equal(op.getResults(), s.scalars(op.getResultSizes()),
                           s.attribute<ArrayAttr>("values"))) {
        Place place = s.fresh(result, size);
        s.machine.fill(place, getResourceBytes(s, value, size));
        s.protectIfMapped(result, place);
      }
    }));
  });
  table.add<ResourceTryMapOp>(runTryMap);

  auto addOwners = [](Step &s, auto op, int64_t change) {
    return s.terms.equal(
        s.machine.addOwners(
            s.sized(op.getResourceMutable(), op.getResourceSizeMutable()),
            change),
        s.terms.index(1));
  };
  table.add<ResourceRetainOp>([=](Step &s, auto op) { addOwners(s, op, 1); });
  table.add<ResourceReleaseOp>(
      [=](Step &s, auto op) { s.define(op, addOwners(s, op, -1)); });
  table.add<ResourceIsTerminalOp>(
      [=](Step &s, auto op) { s.define(op, addOwners(s, op, 0)); });

  table.add<ResourceTransientsOp>([](Step &s, ResourceTransientsOp op) {
    s.placeWork();
    // A later pass puts temporaries there, so the two programs must name the
    // same storage for the same resource.
    Place storage = s.whole(op.getStorageMutable(), op.getStorageSizeMutable());
    Ref ref = s.sized(op.getResourceMutable(), op.getResourceSizeMutable());
    Term lent = storage.view.cell->lentKey;
    s.machine.recordWork(
        Work::Kernel,
        s.terms.apply("transients", kBytes,
                      {lent ? lent : s.terms.index(0),
                       s.machine.observe(storage),
                       s.machine.observe({ref, ref.getRange()})}),
        s.machine.site.devices);
    s.define(op.getResult(), ref);
    s.define(op.getResultTimepoint(), s.moment(op.getAwaitTimepointMutable()));
  });
}

static void addFiles(Table &table) {
  table.add<FileConstantOp>([](Step &s, FileConstantOp op) {
    s.waive("affinity", "any device can read a file");
    Place place = s.place(
        op.getSourceMutable(), op.getSourceSizeMutable(),
        s.range(op.getSourceOffsetMutable(), op.getSourceLengthMutable()));
    s.define(op, s.machine.view(place));
  });
  table.add<FileReadOp, FileWriteOp>([]<typename OpT>(Step &s, OpT op) {
    s.placeWork();
    s.machine.site.isCommand = true;
    Range from = s.range(op.getSourceOffsetMutable(), op.getLengthMutable());
    Range to = s.range(op.getTargetOffsetMutable(), op.getLengthMutable());
    Ref source = s.storage(op.getSourceMutable());
    Ref target = s.storage(op.getTargetMutable());
    Term sourceSize = source.size, targetSize = target.size;
    if constexpr (std::is_same_v<OpT, FileReadOp>)
      targetSize = s.scalar(op.getTargetSizeMutable());
    else
      sourceSize = s.scalar(op.getSourceSizeMutable());
    s.define(op, s.machine.submit(s.moment(op.getAwaitTimepointMutable()), [&] {
      s.machine.copy(s.machine.locate(source, sourceSize, from),
                     s.machine.locate(target, targetSize, to));
    }));
  });
}

static uint64_t countElements(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (uint64_t extent : shape)
    count = llvm::SaturatingMultiply(count, extent);
  return count;
}

/// The offset of the element that `op` loads or stores.
template <typename OpT>
static Term getElementOffset(Step &s, OpT op) {
  for (StringRef name : {"nontemporal", "alignment"})
    s.waive(name, "it changes only how fast the access is");
  MemRefType type = op.getMemRefType();
  if (!type.getLayout().isIdentity() ||
      (type.getRank() &&
       ShapedType::isDynamicShape(type.getShape().drop_front())))
    s.machine.giveUp("this kind of memref has no model");
  Term offset = s.terms.index(0);
  for (auto [position, extent, index] :
       llvm::enumerate(type.getShape(), s.scalars(op.getIndices()))) {
    // The size bounds the first index, once its offset cannot wrap.
    uint64_t limit =
        position
            ? extent
            : kSizeLimit / std::max<uint64_t>(
                               1, countElements(type.getShape().drop_front()));
    s.machine.require(Claim::InRange,
                      s.terms.less(index, s.terms.index(limit)));

    offset = s.terms.add(s.terms.scale(offset, extent), index);
  }
  return s.terms.binary(Kind::Mul, offset,
                        getScalarSize(s, type.getElementType()));
}

static void addMemRefs(Table &table) {
  table.add<memref::LoadOp>([](Step &s, memref::LoadOp op) {
    Ref ref = s.storage(op.getMemrefMutable());
    s.define(op, loadScalar(s, ref, ref.size, getElementOffset(s, op),
                            op.getType()));
  });
  table.add<memref::StoreOp>([](Step &s, memref::StoreOp op) {
    Ref ref = s.storage(op.getMemrefMutable());
    Range range{getElementOffset(s, op),
                getScalarSize(s, op.getValue().getType())};
    storeScalar(s, s.machine.locate(ref, ref.size, range),
                s.scalar(op.getValueMutable()));
  });
  table.add<memref::AllocOp, memref::AllocaOp>([](Step &s, auto op) {
    s.waive("alignment", "no program can see an address");
    MemRefType type = op.getType();

    if (isa<memref::AllocaOp>(op.getOperation()) &&
        !llvm::all_of(op->getUsers(),
                      llvm::IsaPred<memref::LoadOp, memref::StoreOp>))
      s.machine.giveUp(
          "memory on the stack may be freed, or outlive its function");
    if (type.hasStaticShape())
      s.fresh(op, s.terms.index(llvm::SaturatingMultiply(
                      getScalarSize(s, type.getElementType())->payload,
                      countElements(type.getShape()))));
  });
  table.add<memref::DeallocOp>([](Step &s, memref::DeallocOp op) {
    s.machine.free(s.storage(op.getMemrefMutable()));
  });
}

void addResourceOps(Table &table) {
  addAllocation(table);
  addFiles(table);
  addMemRefs(table);
  table.add<ResourceSizeOp>([](Step &s, ResourceSizeOp op) {
    s.waive("affinity", "a resource has one size on all devices");
    s.define(op, s.storage(op.getResourceMutable()).size);
  });
  table.add<ResourceSubviewOp>([](Step &s, ResourceSubviewOp op) {
    s.define(op, s.machine.view(s.place(op.getSourceMutable(),
                                        op.getSourceSizeMutable(),
                                        s.range(op.getSourceOffsetMutable(),
                                                op.getResultSizeMutable()))));
  });
  table.add<ResourceLoadOp, AsyncLoadOp>([](Step &s, auto op) {
    s.define(op,
             loadScalar(s, s.storage(op.getSourceMutable()),
                        s.scalar(op.getSourceSizeMutable()),
                        s.scalar(op.getSourceOffsetMutable()), op.getType()));
  });
  table.add<ResourceStoreOp>([](Step &s, ResourceStoreOp op) {
    Range range{s.scalar(op.getTargetOffsetMutable()),
                getScalarSize(s, op.getValue().getType())};
    storeScalar(
        s, s.place(op.getTargetMutable(), op.getTargetSizeMutable(), range),
        s.scalar(op.getValueMutable()));
  });
}

} // namespace weir::prover
