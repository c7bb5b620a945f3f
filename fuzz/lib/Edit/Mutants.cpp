#include "Edit/Mutants.h"
#include "Compiler/Compiler.h"
#include "Edit/Edits.h"
#include "Edit/OperandNames.h"
#include "Support/Input.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Verifier.h"

#include <random>

namespace weir::fuzz {

/// Words of attributes and types that can stand in each other's place.
static constexpr auto kWordGroups = std::to_array<StringRef>({
    "* external staging transient variable constant",
    "i1 i8 i16 i32 i64 f16 f32 index",
    "si8 ui8 si32 ui32 f32",
    "all_gather all_reduce all_to_all broadcast reduce reduce_scatter send recv send_recv",
    "sum product minimum maximum average",
    "none nsw nuw",
    "true false",
    "public private",
    "debug min-peak-memory max-concurrency",
});

namespace {
/// Each change gives its name, or nothing where it does not apply. It may leave
/// the program invalid.
class Changer {
public:
  using Name = std::optional<std::string>;

  explicit Changer(uint64_t seed) : random(seed) {}

  size_t below(size_t count) { return random() % count; }
  template <typename Range>
  auto pick(const Range &options) {
    return *std::next(std::begin(options), below(std::size(options)));
  }

  /// Half of the time each kind of op is as likely as any other, so that the
  /// rare ones are reached.
  Operation *pickOp(ModuleOp module) {
    SmallVector<Operation *> ops(llvm::drop_begin(listOps(module)));
    if (ops.empty() || below(2))
      return ops.empty() ? nullptr : pick(ops);
    MapVector<OperationName, SmallVector<Operation *>> kinds;
    for (Operation *op : ops)
      kinds[op->getName()].push_back(op);
    return pick(pick(kinds).second);
  }

  Name changeOperand(Operation *op) {
    if (!op->getNumOperands())
      return std::nullopt;
    OpOperand &use = op->getOpOperand(below(op->getNumOperands()));
    Value other = use.get().getType().isSignlessIntOrIndex() && below(2)
                      ? makeNearbyConstant(use)
                      : pickDominating(use.get(), op);
    if (!other)
      return std::nullopt;
    use.set(other);
    return getOperandName(use);
  }

  /// Changes, removes or adds one.
  Name changeAttribute(Operation *op) {
    SetVector<StringAttr> names(llvm::from_range,
                                op->getName().getAttributeNames());
    for (NamedAttribute attribute : op->getAttrs())
      names.insert(attribute.getName());
    names.remove_if(
        [](StringAttr name) { return name == "operandSegmentSizes"; });
    if (names.empty())
      return std::nullopt;
    StringAttr name = pick(names);
    Attribute old = op->getAttr(name);
    if (old && (isa<UnitAttr>(old) || !below(6))) {
      op->removeAttr(name);
      return name.str();
    }
    std::string text = old && below(3) ? respell(old, op) : "";
    // MLIR's parser crashes on an array of indices.
    if (StringRef(text).starts_with("array<index"))
      return std::nullopt;
    Attribute other = text.empty() ? pickNamesake(name, op)
                                   : parseAttribute(text, op->getContext());
    if (!other)
      return std::nullopt;
    op->setAttr(name, other);
    return name.str();
  }

  Name changeType(Operation *op) {
    SmallVector<Value> values(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(values, block.getArguments());
    if (values.empty())
      return std::nullopt;
    Value value = pick(values);
    Type other = parseType(respell(value.getType(), op), op->getContext());
    if (!other)
      return std::nullopt;
    value.setType(other);
    return isa<OpResult>(value) ? "result type" : "argument type";
  }

  /// An operand takes the place of a result, or else any earlier value.
  Name remove(Operation *op) {
    if (op->hasTrait<OpTrait::IsTerminator>())
      return std::nullopt;
    for (Value result : op->getResults()) {
      if (result.use_empty())
        continue;
      SmallVector<Value> alike =
          llvm::filter_to_vector(op->getOperands(), [&](Value operand) {
            return operand.getType() == result.getType();
          });
      Value other = alike.empty() ? pickDominating(result, op) : pick(alike);
      if (!other)
        return std::nullopt;
      result.replaceAllUsesWith(other);
    }
    op->erase();
    return "deleted";
  }

  /// Some uses may go to the copy, which comes first.
  Name repeat(Operation *op) {
    if (op->hasTrait<OpTrait::IsTerminator>())
      return std::nullopt;
    op->replaceUsesWithIf(OpBuilder(op).clone(*op)->getResults(),
                          [&](OpOperand &) { return !below(3); });
    return "repeated";
  }

  /// To any place in its function, also in another region. Near ones are
  /// likelier.
  Name move(Operation *op) {
    auto function = op->getParentOfType<FunctionOpInterface>();
    if (!function || op->hasTrait<OpTrait::IsTerminator>())
      return std::nullopt;
    SmallVector<Operation *> places;
    size_t own = 0;
    function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Operation *other) {
      if (other == op) {
        own = places.size();
        return WalkResult::skip();
      }
      places.push_back(other);
      return WalkResult::advance();
    });
    size_t reach = pick(std::array<size_t, 3>{3, 10, places.size()});
    size_t first = own - std::min(own, reach),
           end = std::min(places.size(), own + reach + 1);
    op->moveBefore(places[first + below(end - first)]);
    return "moved";
  }

private:
  int64_t pickNearby(int64_t number) {
    auto bits = static_cast<uint64_t>(number);
    return static_cast<int64_t>(pick(std::array<uint64_t, 7>{
        bits + 1, bits - 1, bits + 4, bits - 4, bits * 2, bits / 2, 0}));
  }

  Value makeNearbyConstant(OpOperand &use) {
    auto function = use.getOwner()->getParentOfType<FunctionOpInterface>();
    if (!function)
      return {};
    Type type = use.get().getType();
    APInt old;
    bool isConstant = matchPattern(use.get(), m_ConstantInt(&old));
    APInt bits =
        APInt(64, pickNearby(isConstant ? old.sextOrTrunc(64).getSExtValue()
                                        : pick(std::array{0, 4, 16})))
            .sextOrTrunc(type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
    if (isConstant && bits == old)
      return {};
    auto builder = OpBuilder::atBlockBegin(&function.front());
    return arith::ConstantOp::create(builder, use.getOwner()->getLoc(),
                                     builder.getIntegerAttr(type, bits));
  }

  /// Another value of the type of `old` that `op` may use. Null if there is
  /// none.
  Value pickDominating(Value old, Operation *op) {
    auto function = op->getParentOfType<FunctionOpInterface>();
    if (!function)
      return {};
    DominanceInfo dominance(function);
    SmallVector<Value> found;
    auto consider = [&](ValueRange values) {
      for (Value value : values)
        if (value != old && value.getType() == old.getType() &&
            dominance.properlyDominates(value, op))
          found.push_back(value);
    };
    function->walk<WalkOrder::PreOrder>([&](Block *block) {
      consider(block->getArguments());
      for (Operation &other : *block)
        consider(other.getResults());
    });
    return found.empty() ? Value() : pick(found);
  }

  /// What any op of the module has under `name`, or else a flag.
  Attribute pickNamesake(StringAttr name, Operation *op) {
    SetVector<Attribute> found;
    op->getParentOfType<ModuleOp>().walk([&](Operation *other) {
      if (Attribute attribute = other->getAttr(name))
        found.insert(attribute);
    });
    return found.empty() ? UnitAttr::get(op->getContext()) : pick(found);
  }

  std::string pickOtherWord(StringRef word, Operation *op) {
    if (int64_t number = 0; llvm::to_integer(word, number, 10))
      return std::to_string(pickNearby(number));
    SmallVector<StringRef> others;
    for (StringRef group : kWordGroups)
      if (auto words = llvm::split(group, ' '); llvm::is_contained(words, word))
        llvm::append_range(others, words);
    if (others.empty() && below(2))
      for (auto symbol :
           op->getParentOfType<ModuleOp>().getOps<SymbolOpInterface>())
        others.push_back(symbol.getName());
    return others.empty() ? word.str() + "_" : pick(others).str();
  }

  /// The text of an attribute or type, with another number or word in one
  /// place.
  template <typename Printable>
  std::string respell(Printable printable, Operation *op) {
    std::string text = formatv("{0}", printable);
    SmallVector<StringRef> words;
    for (StringRef rest = text; !rest.empty();) {
      // In a shape, `4x` is a number and a separator.
      bool isInShape =
          rest.front() == 'x' && rest.data() != text.data() &&
          (llvm::isDigit(rest.data()[-1]) || rest.data()[-1] == '?');
      StringRef word =
          isInShape ? ""
          : llvm::isDigit(rest.front())
              ? rest.take_while(llvm::isDigit)
              : rest.take_while([](char c) {
                  return llvm::isAlnum(c) || StringRef("_-*").contains(c);
                });
      if (!word.empty())
        words.push_back(word);
      rest = rest.drop_front(std::max<size_t>(word.size(), 1));
    }
    if (words.empty())
      return text;
    // The first words are the name of the attribute or type.
    StringRef word = words[std::max(below(words.size()), below(words.size()))];
    return text.replace(word.data() - text.data(), word.size(),
                        pickOtherWord(word, op));
  }

  std::mt19937_64 random;
};
} // namespace

std::optional<Mutant> makeMutant(ModuleOp original, uint64_t seed) {
  constexpr unsigned kTries = 64;
  using C = Changer;
  static constexpr std::array kChanges = {&C::changeOperand,
                                          &C::changeOperand,
                                          &C::changeOperand,
                                          &C::changeOperand,
                                          &C::changeAttribute,
                                          &C::changeAttribute,
                                          &C::changeAttribute,
                                          &C::changeType,
                                          &C::remove,
                                          &C::repeat,
                                          &C::move,
                                          &C::move};
  MLIRContext &context = *original.getContext();
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  const std::string originalText = print(original);
  Changer changer(seed);
  for (unsigned tries = 0; tries < kTries; ++tries) {
    OwningOpRef<ModuleOp> copy = original.clone();
    Operation *op = changer.pickOp(*copy);
    if (!op)
      break;
    Mutant mutant{nullptr, op->getName().getStringRef().str(), "",
                  op->getLoc()};
    C::Name change = (changer.*changer.pick(kChanges))(op);
    if (!change || failed(mlir::verify(*copy)))
      continue;
    // Through its text, so that it is a program that a user could give. Generic
    // text comes first: custom printers rely on defaults that the parser adds.
    copy = parseModule(context, print(*copy, /*isGeneric=*/true), "");
    std::string text = copy ? print(*copy) : originalText;
    if (text == originalText ||
        !(mutant.module = parseModule(context, text, "after.mlir")))
      continue;
    mutant.change = *change;
    return mutant;
  }
  return std::nullopt;
}

} // namespace weir::fuzz
