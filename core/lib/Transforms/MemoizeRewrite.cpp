// Writes the apply function, the initializers and the lookup function of a
// region.

#include "Transforms/Memoize.h"
#include "Transforms/Placeholder.h"

#include "mlir/Transforms/RegionUtils.h"

namespace weir {

namespace {
class MemoizeRewriter {
public:
  MemoizeRewriter(const MemoizePlan &plan, SymbolTable &symbols,
                  std::string prefix)
      : plan(plan), op(plan.op), location(op.getLoc()), symbols(symbols),
        prefix(std::move(prefix)), rewriter(op) {}

  void run() {
    Block *module = plan.function->getBlock();
    Operation *next = plan.devices.empty() ? plan.function : plan.next;
    position = next ? next->getIterator() : module->end();
    util::FuncOp callee = outline();
    if (!plan.devices.empty()) {
      for (util::GlobalOp device : plan.devices)
        for (int64_t affinity : plan.affinities)
          addEntry(callee, device, affinity);
      callee = createLookup();
      inputs.truncate(op->getNumOperands());
    }
    rewriter.setInsertionPoint(op);
    rewriter.replaceOp(op, createCall(callee, inputs));
  }

private:
  /// The results for one device and queue affinity.
  struct Entry {
    util::GlobalOp device;
    int64_t affinity;
    SmallVector<util::GlobalOp> results;
  };

  /// Creates a symbol at the position in the module. A name that is taken gets
  /// a suffix.
  template <typename Op, typename... Args>
  Op createSymbol(Args... args) {
    OpBuilder detached(op.getContext());
    auto symbol = Op::create(detached, location, args...);
    symbol->setAttr(SymbolTable::getVisibilityAttrName(),
                    detached.getStringAttr("private"));
    symbols.insert(symbol, position);
    return symbol;
  }

  util::FuncOp createFunction(StringRef suffix, TypeRange arguments) {
    return createSymbol<util::FuncOp>(
        prefix + suffix.str(),
        rewriter.getFunctionType(arguments, op.getResultTypes()), nullptr,
        nullptr, nullptr, nullptr, nullptr);
  }

  ValueRange createCall(util::FuncOp callee, ValueRange arguments) {
    return util::CallOp::create(rewriter, location, callee.getResultTypes(),
                                callee.getSymName(), arguments, nullptr,
                                nullptr, nullptr)
        .getResults();
  }

  Value createLoad(util::GlobalOp global, bool isImmutable) {
    return util::GlobalLoadOp::create(rewriter, location, global.getType(),
                                      global.getSymName(), isImmutable);
  }

  util::FuncOp outline() {
    SetVector<Value> captures;
    getUsedValuesDefinedAbove(op.getBody(), captures);
    inputs = op->getOperands();
    Region &body = op.getBody();
    IRMapping inner;
    rewriter.setInsertionPointToStart(&body.front());
    for (Value capture : captures) {
      if (llvm::is_contained(op->getOperands(), capture))
        continue;
      if (matchPattern(capture, m_Constant()))
        inner.map(capture,
                  rewriter.clone(*capture.getDefiningOp())->getResult(0));
      else
        inputs.push_back(capture);
    }
    for (Value input : inputs)
      inner.map(input,
                body.front().addArgument(input.getType(), input.getLoc()));
    // By the region's own uses, since a constant or a device may have very many
    // others.
    body.walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands())
        use.set(inner.lookupOrDefault(use.get()));
    });
    for (Block &block : body)
      if (auto exit = dyn_cast<hal::ReturnOp>(block.back())) {
        rewriter.setInsertionPoint(exit);
        rewriter.replaceOpWithNewOp<util::ReturnOp>(exit, exit.getOperands());
      }
    util::FuncOp apply =
        createFunction("_apply", ValueRange(inputs).getTypes());
    apply.getBody().takeBody(body);
    return apply;
  }

  void addEntry(util::FuncOp apply, util::GlobalOp device, int64_t affinity) {
    Entry &entry = entries.emplace_back(Entry{device, affinity});
    std::string queues =
        plan.affinities.size() > 1 ? "_" + llvm::utohexstr(affinity) : "";
    for (auto [index, type] : llvm::enumerate(op.getResultTypes()))
      entry.results.push_back(createSymbol<util::GlobalOp>(
          nullptr,
          formatv("{0}_result_{1}_{2}{3}", prefix, index, device.getSymName(),
                  queues)
              .str(),
          type, false, nullptr, nullptr));

    rewriter.setInsertionPoint(plan.function->getBlock(), position);
    auto initializer = util::InitializerOp::create(
        rewriter, location, nullptr, nullptr, rewriter.getFunctionType({}, {}),
        nullptr, nullptr);
    rewriter.createBlock(&initializer.getBody());
    SmallVector<Value> arguments = {
        createLoad(device, true),
        arith::ConstantIntOp::create(rewriter, location, affinity, 64)};
    for (Value input : llvm::drop_begin(inputs, arguments.size()))
      arguments.push_back(rewriter.clone(*input.getDefiningOp())->getResult(0));
    for (auto [result, global] :
         llvm::zip_equal(createCall(apply, arguments), entry.results))
      util::GlobalStoreOp::create(rewriter, location, result,
                                  global.getSymName());
    util::ReturnOp::create(rewriter, location, ValueRange());
  }

  util::FuncOp createLookup() {
    util::FuncOp lookup = createFunction("_lookup", op->getOperandTypes());
    Block *block = lookup.addEntryBlock();
    rewriter.setInsertionPointToStart(block);
    for (const Entry &entry : entries) {
      Value isMatch = util::CmpEqOp::create(
          rewriter, location, rewriter.getI1Type(), lookup.getArgument(0),
          createLoad(entry.device, false));
      if (plan.affinities.size() > 1) {
        Value affinity = arith::ConstantIntOp::create(rewriter, location,
                                                      entry.affinity, 64);
        isMatch = arith::AndIOp::create(
            rewriter, location, isMatch,
            arith::CmpIOp::create(rewriter, location, arith::CmpIPredicate::eq,
                                  lookup.getArgument(1), affinity));
      }
      auto branch = scf::IfOp::create(rewriter, location, op.getResultTypes(),
                                      isMatch, /*withElseRegion=*/true);
      if (branch->getBlock() == block)
        util::ReturnOp::create(rewriter, location, branch.getResults());
      else
        scf::YieldOp::create(rewriter, location, branch.getResults());
      rewriter.setInsertionPointToStart(branch.thenBlock());
      scf::YieldOp::create(
          rewriter, location,
          llvm::map_to_vector(entry.results, [&](util::GlobalOp global) {
            return createLoad(global, false);
          }));
      rewriter.setInsertionPointToStart(branch.elseBlock());
    }
    scf::YieldOp::create(
        rewriter, location,
        llvm::map_to_vector(op.getResultTypes(), [&](Type type) {
          return createPlaceholder<util::NullOp>(rewriter, location, type);
        }));
    return lookup;
  }

  const MemoizePlan &plan;
  hal::DeviceMemoizeOp op;
  Location location;
  SymbolTable &symbols;
  std::string prefix;
  IRRewriter rewriter;
  Block::iterator position;
  /// The device, the queue affinity, and the captures that are not constants.
  SmallVector<Value> inputs;
  SmallVector<Entry> entries;
};
} // namespace

void outlineMemoizeRegions(ModuleOp module, ArrayRef<MemoizePlan> plans) {
  SymbolTable symbols(module);
  llvm::StringMap<unsigned> counts;
  for (const MemoizePlan &plan : plans) {
    auto name = plan.function->getAttrOfType<StringAttr>(
        SymbolTable::getSymbolAttrName());
    std::string prefix =
        "__" + (name ? name.str() : "initializer") + "_memoize";
    unsigned number = counts[prefix]++;
    MemoizeRewriter(plan, symbols,
                    number ? prefix + "_" + std::to_string(number) : prefix)
        .run();
  }
}

} // namespace weir
