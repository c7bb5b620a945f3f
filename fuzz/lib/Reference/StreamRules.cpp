// Memory, the boundary with the caller, and commands: what is left at the end
// of the Stream phase.

#include "Reference/Evaluator.h"

#include "mlir/AsmParser/AsmParser.h"

namespace weir::fuzz::reference {

using Bytes = MutableArrayRef<Memory::value_type>;

static size_t getByteWidth(Type type) {
  return type ? llvm::divideCeil(getBitWidth(type), 8) : 0;
}

Bytes Evaluator::getBytes(const Datum &place, int64_t length) {
  if (!place.memory || place.offset < 0 || length < 0 ||
      length > std::ssize(*place.memory) - place.offset)
    fail("memory is used out of range, or after it is freed");
  return hasFailed() ? Bytes()
                     : Bytes(*place.memory).slice(place.offset, length);
}

Tensor Evaluator::load(const Datum &place) {
  Tensor tensor = place.tensor;
  size_t width = getByteWidth(tensor.elementType);
  for (auto [index, byte] : llvm::enumerate(getBytes(
           place, static_cast<int64_t>(width * tensor.elements.size())))) {
    Element &element = tensor.elements[index / width];
    if (index % width == 0)
      element = 0;
    element = element && byte
                  ? Element((*element | uint64_t{*byte} << index % width * 8) &
                            llvm::maskTrailingOnes<uint64_t>(
                                getBitWidth(tensor.elementType)))
                  : std::nullopt;
  }
  return tensor;
}

void Evaluator::store(const Tensor &tensor, const Datum &place) {
  size_t width = getByteWidth(tensor.elementType);
  for (auto [index, byte] : llvm::enumerate(getBytes(
           place, static_cast<int64_t>(width * tensor.elements.size())))) {
    Element element = tensor.elements[index / width];
    byte = element ? std::optional<uint8_t>(*element >> index % width * 8)
                   : std::nullopt;
  }
}

Datum Evaluator::materialise(const Tensor &tensor) {
  Datum place{tensor,
              std::make_shared<Memory>(getByteWidth(tensor.elementType) *
                                       tensor.elements.size())};
  store(tensor, place);
  return place;
}

/// The operand at `resource`, moved on by the one at `offset`.
static Datum getPlace(Evaluator &evaluator, Operation *op, unsigned resource,
                      unsigned offset) {
  Datum place = evaluator.get(op->getOperand(resource));
  place.offset += evaluator.getInteger(op->getOperand(offset));
  return place;
}

static void allocate(Evaluator &evaluator, Operation *op) {
  constexpr uint64_t kMaxBytes = 1 << 24;
  uint64_t size = evaluator.getInteger(op->getOperand(0));
  if (size > kMaxBytes)
    return evaluator.fail("an allocation is huge");
  evaluator.set(op->getResult(0), {{}, std::make_shared<Memory>(size)});
}

static void copy(Evaluator &evaluator, const Datum &source, const Datum &target,
                 Value length) {
  Bytes from = evaluator.getBytes(source, evaluator.getInteger(length)),
        to = evaluator.getBytes(target, evaluator.getInteger(length));
  if (!evaluator.hasFailed())
    llvm::copy(from.vec(), to.begin());
}

static void fill(Evaluator &evaluator, Operation *op) {
  Datum pattern = evaluator.materialise(evaluator.getTensor(op->getOperand(4)));
  for (auto [index, byte] : llvm::enumerate(
           evaluator.getBytes(getPlace(evaluator, op, 0, 2),
                              evaluator.getInteger(op->getOperand(3)))))
    byte = (*pattern.memory)[index % pattern.memory->size()];
}

/// A composite is opaque to us, and has a list of attributes in its text.
static void makeBuffer(Evaluator &evaluator, Operation *op) {
  Attribute value = findAttribute(op, "value");
  SmallVector<Attribute> parts = {value};
  if (auto composite = dyn_cast<OpaqueAttr>(value)) {
    StringRef list = composite.getAttrData().split('[').second;
    list = list.rsplit(']').first.rtrim(", \n");
    if (auto parsed = dyn_cast_if_present<ArrayAttr>(
            parseAttribute(("[" + list + "]").str(), op->getContext())))
      parts.assign(parsed.begin(), parsed.end());
  }
  auto memory = std::make_shared<Memory>();
  for (Attribute part : parts)
    if (std::optional<Tensor> tensor = getTensor(part))
      llvm::append_range(*memory, *evaluator.materialise(*tensor).memory);
    else
      return evaluator.giveUp("a buffer is not in the program's text");
  evaluator.set(op->getResult(0), {{}, memory});
}

static void addBoundaryRules(Rules &rules) {
  using E = Evaluator &;
  using Op = Operation *;
  rules["hal.tensor.import"] = [](E e, Op op) {
    e.set(op->getResult(0), {e.load(e.get(op->getOperand(0)))});
  };
  rules["hal.tensor.export"] = [](E e, Op op) {
    Tensor tensor = e.getTensor(op->getOperand(0));
    if (tensor.shape !=
        e.makeTensor(getAttribute<TypeAttr>(op, "source_encoding").getValue(),
                     e.getIntegers(op->getOperands().drop_front()))
            .shape)
      e.fail("a result is exported with other extents than it has");
    e.set(op->getResult(0), e.materialise(tensor));
  };
  rules["stream.tensor.import"] = passOn;
  rules["stream.tensor.export"] = [](E e, Op op) {
    Datum view = e.get(op->getOperand(0));
    view.tensor =
        e.makeTensor(getAttribute<TypeAttr>(op, "source_encoding").getValue(),
                     e.getIntegers(op->getOperands().drop_front().drop_back()));
    e.set(op->getResult(0), view);
  };
  rules["hal.buffer_view.dim"] = [](E e, Op op) {
    e.setInteger(op->getResult(0),
                 e.getTensor(op->getOperand(0))
                     .shape[getAttribute<IntegerAttr>(op, "index").getInt()]);
  };
  for (StringRef name :
       {"hal.element_type", "hal.encoding_type", "hal.buffer_view.assert",
        "hal.fence.signal", "util.null", "stream.timepoint.immediate",
        "stream.timepoint.import", "stream.timepoint.export",
        "stream.timepoint.chain_external", "stream.timepoint.join"})
    rules[name] = ignore;
}

void addStreamRules(Rules &rules) {
  using E = Evaluator &;
  using Op = Operation *;
  addBoundaryRules(rules);
  rules["stream.resource.alloc"] = rules["stream.resource.alloca"] = allocate;
  rules["stream.resource.dealloca"] = [](E e, Op op) {
    if (Datum place = e.get(op->getOperand(0)); place.memory)
      place.memory->clear();
  };
  rules["stream.resource.subview"] = rules["stream.file.constant"] =
      [](E e, Op op) { e.set(op->getResult(0), getPlace(e, op, 0, 2)); };
  // A place has no length, so whatever rests on this is unknown too.
  rules["stream.resource.size"] = [](E e, Op op) {
    e.set(op->getResult(0),
          {Tensor::makeScalar(op->getResult(0).getType(), std::nullopt)});
  };
  rules["stream.binding.subspan"] = [](E e, Op op) {
    e.set(op->getResult(0), getPlace(e, op, 0, 1));
  };
  rules["stream.resource.try_map"] = [](E e, Op op) {
    e.setInteger(op->getResult(0), 1);
    e.set(op->getResult(1), getPlace(e, op, 0, 1));
  };
  rules["stream.resource.load"] = [](E e, Op op) {
    Datum place = getPlace(e, op, 0, 2);
    place.tensor = Tensor::makeScalar(op->getResult(0).getType(), 0);
    e.set(op->getResult(0), {e.load(place)});
  };
  rules["stream.resource.store"] = [](E e, Op op) {
    e.store(e.getTensor(op->getOperand(3)), getPlace(e, op, 0, 2));
  };
  rules["util.buffer.constant"] = makeBuffer;
  rules["stream.file.read"] = [](E e, Op op) {
    copy(e, getPlace(e, op, 0, 1), getPlace(e, op, 2, 4), op->getOperand(5));
  };
  rules["stream.cmd.copy"] = [](E e, Op op) {
    copy(e, getPlace(e, op, 0, 2), getPlace(e, op, 3, 5), op->getOperand(6));
  };
  rules["stream.cmd.fill"] = fill;
  for (StringRef name :
       {"stream.cmd.execute", "stream.cmd.serial", "stream.cmd.concurrent"})
    rules[name] = [](E e, Op op) {
      e.run(op->getRegion(0), e.get(getSegment(op, 0)));
    };
  rules["stream.cmd.flush"] = rules["stream.cmd.invalidate"] = ignore;
  rules["stream.timepoint.barrier"] = passOn;
}

} // namespace weir::fuzz::reference
