#include "Prover/Executor.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace weir::prover {

bool isStorage(Type type) {
  return stream::refersToStorage(type) || isa<BaseMemRefType>(type);
}

bool isMoment(Type type) {
  return isa<stream::TimepointType>(type) || stream::isFence(type);
}

bool hasExactBits(Type type) {
  return type.isIndex() ||
         (type.isIntOrFloat() && type.getIntOrFloatBitWidth() &&
          type.getIntOrFloatBitWidth() <= 64);
}

unsigned getWidth(Type type) {
  return hasExactBits(type) && !type.isIndex() ? type.getIntOrFloatBitWidth()
                                               : kIndexWidth;
}

unsigned getLifetime(Type type) {
  auto resource = dyn_cast<stream::ResourceType>(type);
  return static_cast<unsigned>(resource ? resource.getLifetime()
                                        : stream::Lifetime::External);
}

Executor::Executor(Terms &terms, Setting &setting, Lessons &lessons,
                   const Solver &clock, std::optional<unsigned> unroll)
    : terms(terms), setting(setting), lessons(lessons), clock(clock),
      unroll(unroll), timeline(terms), heap(terms, timeline, summary) {}

LogicalResult Executor::giveUp(Operation *op, const Twine &why) {
  obstacle = why.str();
  obstacleOp = op;
  return failure();
}

Origin Executor::getOrigin(const void *key, uint64_t index) const {
  // The top values are reserved by DenseMap.
  return static_cast<size_t>(llvm::hash_combine(context, key, index)) >> 1;
}

Syms Executor::get(ValueRange range) const {
  return llvm::map_to_vector<4>(range, [&](Value value) {
    const Sym &sym = get(value);
    return sym.term ? Sym(getTerm(value)) : sym;
  });
}

Term Executor::getTerm(Value value) const {
  Term term = get(value).term;
  return term->width == 1 ? heap.decide(term) : term;
}

void Executor::set(ValueRange range, ArrayRef<Sym> syms) {
  for (auto [value, sym] : llvm::zip_equal(range, syms))
    set(value, sym);
}

Ref Executor::createStorage(Origin origin, Term content, Term size) {
  Cell *cell = heap.createCell(origin, content);
  return {cell, terms.index(0), size, terms.index(0), heap.nextSerial()};
}

Sym Executor::invent(Type type, ArrayRef<Term> key, const Twine &name,
                     Origin origin, Exposure exposure) {
  if (isMoment(type)) {
    Time time = stream::isFence(type) ? createFence(origin, nullptr)
                                      : timeline.create(nullptr);
    handOut(time, name);
    return time;
  }
  if (!isStorage(type))
    return terms.apply("value", getWidth(type), key);
  Ref ref = createStorage(origin, terms.apply("content", kBytes, key),
                          terms.apply("size", kIndexWidth, key));
  ref.shape = terms.apply("shape", kIndexWidth, key);
  if (lessons.leakedCells.contains(origin))
    exposure.mayBeOutside = true;
  heap.expose(ref.cell, exposure, getLifetime(type));
  ref.cell->outsideName = name.str();
  outsideCells[ref.cell->outsideName] = ref.cell;
  return ref;
}

void Executor::enter(FunctionOpInterface function, Syms &arguments) {
  trace = heap.createSlot(getOrigin(nullptr, 0), terms.apply("start", kBytes));
  channels =
      heap.createCell(getOrigin(nullptr, 1), terms.apply("channels", kBytes));
  parameters =
      heap.createCell(getOrigin(nullptr, 2), terms.apply("parameters", kBytes));

  auto addInput = [&](Type type, const std::string &name, StringRef flag,
                      Origin origin, Exposure exposure) {
    Sym sym =
        invent(type, terms.apply(name, kIndexWidth), name, origin, exposure);
    if (sym.term && hasExactBits(type))
      summary.inputs.emplace_back(flag, sym.term);
    if (sym.time)
      givenMoments.push_back({name, sym.time});
    return sym;
  };
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    arguments.push_back(
        addInput(type, "argument " + std::to_string(index),
                 std::to_string(index), getOrigin(function, index),
                 {.mayBeOutside = !setting.awaitedArguments.contains(index)}));
  for (auto &[name, global] : setting.globals) {
    std::string text = "@" + name.str();
    const void *key = name.getAsOpaquePointer();
    Sym value = hasExactBits(global.type) &&
                        isa_and_present<IntegerAttr, FloatAttr>(global.value)
                    ? getConstant(global.value, global.type)
                    : addInput(global.type, text, text, getOrigin(key, 0),
                               {true, true});
    globals[name] = heap.createSlot(getOrigin(key, 1), value);
  }
  addOutsideWrites();
}

void Executor::leave(Operation *exit, ArrayRef<Sym> arguments,
                     ArrayRef<Sym> results) {
  struct Leaving {
    std::string name;
    Sym sym;
    Type type;
  };
  std::vector<Leaving> leaving;
  for (auto [index, sym] : llvm::enumerate(results))
    leaving.push_back({"result " + std::to_string(index), sym,
                       exit->getOperand(index).getType()});
  for (auto &[name, global] : setting.globals)
    if (!global.isAdded)
      leaving.push_back({"@" + name.str(), globals[name]->value, global.type});

  SmallVector<Observer> observers;
  for (const Observer &given : givenMoments)
    if (given.time->isFence) {
      summary.observables.push_back(
          {"effect", "whether " + given.name + " is signalled",
           fences[given.time].isSignalled->value.term, exit});
      checkWaits(exit, terms.truth(true), given, /*includeHost=*/false);
      observers.push_back(given);
    }
  for (const Leaving &one : leaving)
    if (isMoment(one.type)) {
      observers.push_back({"the final " + one.name, one.sym.time});
      checkWaits(exit, terms.truth(true), observers.back(),
                 /*includeHost=*/true);
    }

  for (const Leaving &one : leaving) {
    SmallVector<Term> parts;
    addObservation(one.sym, one.type, parts);
    // A timepoint is seen only through what it orders.
    if (!isa<stream::TimepointType>(one.type))
      for (Term part : parts)
        summary.observables.push_back({"value", one.name, part, exit});
    if (one.sym.ref.cell) {
      checkLeaving(exit, terms.truth(true), one.name, one.sym.ref, observers);
      checkGuarded(exit, one.name, one.sym.ref);
    }
    if (one.sym.time)
      handOut(one.sym.time, "");
  }

  // The caller may look at storage that it lent once all it can wait for is
  // done.
  Time end = nullptr;
  for (const Observer &observer : observers)
    end = timeline.join(end, observer.time);
  auto checkWritten = [&](const std::string &name, const Ref &ref) {
    Operation *writer = nullptr;
    Term isReady = heap.isReadyAt(ref, end, /*includeOutside=*/false, &writer);
    addDuty({"race",
             terms.truth(true),
             "lent " + name,
             heap.getPath(),
             isReady,
             name + " may still be written when the function is done",
             {writer, exit},
             /*isFaultOfInput=*/true});
  };
  auto observeLent = [&](const std::string &name, const Ref &ref) {
    summary.observables.push_back(
        {"value", "the final contents of " + name,
         terms.window(ref.cell->getContent(), ref.size), exit});
    checkWritten(name, ref);
  };
  checkWritten("a parameter", Ref{parameters});
  for (auto [index, sym] : llvm::enumerate(arguments))
    if (sym.ref.cell)
      observeLent("argument " + std::to_string(index), sym.ref);
  for (auto &[name, ref] : lentGlobals)
    observeLent("the storage that @" + name.str() + " held", ref);

  summary.reads.push_back(trace->value.term);
  summary.observables.push_back(
      {"effect", "the sequence of host effects", trace->value.term, exit});
  summary.observables.push_back(
      {"effect", "the sequence of collectives", channels->getContent(), exit});
  summary.observables.push_back(
      {"value", "the contents of parameters", parameters->getContent(), exit});
  checkFences();
}

LogicalResult Executor::run(FunctionOpInterface function) {
  Block *body = setting.bodies.getBlock(function);
  if (!body)
    return giveUp(function, "its branches cannot be made structured");
  Syms arguments, results;
  callStack = {function};
  enter(function, arguments);
  // An initializer may call this function, which is no recursion.
  callStack.clear();
  for (FunctionOpInterface initializer : setting.addedInitializers)
    if (!isBefore() &&
        failed(runFunction(initializer, initializer, {}, results)))
      return failure();
  callStack.push_back(function);
  for (StringAttr name : setting.globals.keys())
    if (const Ref &ref = globals[name]->value.ref; ref.cell)
      lentGlobals.emplace_back(name, ref);
  if (failed(runBlock(*body, arguments, results)))
    return failure();
  Operation *exit = body->getTerminator();
  if (!exit->hasTrait<OpTrait::ReturnLike>())
    return giveUp(exit, "it has no model");
  for (auto [value, sym] : llvm::zip_equal(exit->getOperands(), results))
    if (sym.ref.cell) {
      summary.reads.push_back(sym.ref.cell->getContent());
      if (stream::isResource(value))
        heap.noteStaleRead(sym.ref, {sym.ref.offset, sym.ref.size}, exit);
    }
  leave(exit, arguments, results);
  return success();
}

LogicalResult Executor::runBlock(Block &block, ArrayRef<Sym> arguments,
                                 Syms &yielded) {
  set(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    if (failed(runOp(&op)))
      return failure();
  Operation *terminator = &block.back();
  if (!terminator->isRegistered() || terminator->getNumSuccessors())
    return giveUp(terminator, "it has no model");
  yielded = get(terminator->getOperands());
  return success();
}

LogicalResult Executor::runOp(Operation *op) {
  constexpr uint64_t kStepsPerClockRead = 1024, kMaxSteps = 20'000'000;
  if (++steps % kStepsPerClockRead == 0 && clock.isOutOfTime())
    return giveUp(op, "time ran out");
  if (steps > kMaxSteps)
    return giveUp(op, "calls and unrolling make the function too large");
  if (isa_and_present<stream::StreamDialect>(op->getDialect()))
    return runStreamOp(op);
  if (op->getNumRegions())
    return runControlFlow(op);
  if (runArithmetic(op))
    return success();
  if (isa_and_present<memref::MemRefDialect>(op->getDialect()))
    return runMemRefOp(op);
  return runHostOp(op);
}

void Executor::addDuty(Duty duty) {
  if (!terms.implies(duty.path, duty.holds)->isTrue())
    summary.duties.push_back(std::move(duty));
}

void Executor::require(Operation *op, StringRef what, ArrayRef<Term> about,
                       Term holds) {
  if (holds->isTrue())
    return;
  Term site = terms.apply(what, 1, about), path = heap.getPath();
  if (!required.insert({site, path}).second)
    return;
  addDuty({"value",
           site,
           "",
           path,
           holds,
           what.str(),
           {op},
           /*isFaultOfInput=*/holds->isFalse()});
  if (isBefore() && (loopDepth == 0 || holds->level == 0) && !holds->isFalse())
    summary.preconditions.insert(terms.implies(path, holds));
}

} // namespace weir::prover
