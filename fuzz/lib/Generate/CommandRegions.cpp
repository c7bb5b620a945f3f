// Execute regions, and the commands in them.

#include "Generate/CommandWriter.h"

namespace weir::fuzz {

void CommandWriter::Commands::add(std::string line, ArrayRef<Range> ranges) {
  Commands one{{std::move(line)}};
  for (const Range &range : ranges) {
    one.accesses.push_back(range.access);
    one.buffers.push_back(range.buffer);
  }
  append(one);
}

void CommandWriter::Commands::append(const Commands &more, StringRef indent) {
  for (const std::string &line : more.lines)
    lines.push_back(indent.str() + line);
  llvm::append_range(accesses, more.accesses);
  for (const Buffer &buffer : more.buffers)
    if (llvm::none_of(buffers, [&](const Buffer &one) {
          return one.name == buffer.name;
        }))
      buffers.push_back(buffer);
}

/// With a pattern of `width` bytes.
void CommandWriter::addFill(Commands &commands, const Range &target,
                            unsigned width) {
  std::string value = pickScalar();
  if (width != 4)
    value = emitValue("arith.trunci {0} : i32 to i{1}", value, 8 * width);
  commands.add(formatv("stream.cmd.fill {0}, {1}{2} : i{3} -> {4}", value,
                       target.buffer.getInnerName(), target.getExtent(),
                       8 * width, target.buffer.getSizedType()),
               target);
}

void CommandWriter::addCopy(Commands &commands, const Range &source,
                            const Range &target) {
  commands.add(formatv("stream.cmd.copy {0}[{1}], {2}[{3}], {4} : {5} -> {6}",
                       source.buffer.getInnerName(), source.offset,
                       target.buffer.getInnerName(), target.offset,
                       target.length, source.buffer.getSizedType(),
                       target.buffer.getSizedType()),
               {source, target});
}

/// The last range is written, and the others are read.
void CommandWriter::addDispatch(Commands &commands, ArrayRef<Range> ranges,
                                StringRef lastMode) {
  Names bindings;
  for (const Range &range : ranges)
    bindings.push_back((range.access.isWrite ? lastMode.str() : "ro") + " " +
                       range.getBinding());
  unsigned form = step.below(6);
  commands.add(formatv("stream.cmd.dispatch @kernels::@k{0}{1}{2} {{ {3} }",
                       kernelCount++, form % 3 == 2 ? "[%n]" : "",
                       form % 2 ? "(" + pickScalar() + " : i32)" : "",
                       llvm::join(bindings, ", ")),
               ranges);
}

/// Writes all of `target` from `source`, which is as long.
void CommandWriter::addTransform(Commands &commands, const Range &source,
                                 const Range &target) {
  if (has(kKernels) && step.oneIn(2))
    addDispatch(commands, {source, target}, "wo");
  else
    addCopy(commands, source, target);
}

void CommandWriter::addCall(Commands &commands, const Range &source,
                            const Range &target) {
  StringRef mode = step.oneIn(2) ? "rw" : "wo";
  commands.add(
      formatv(
          "stream.cmd.call @derive(ro {0}{1}, {2}, {3} {4}{5}) : ({6}, i32, {7}) -> ()",
          source.buffer.getInnerName(), source.getExtent(), pickScalar(), mode,
          target.buffer.getInnerName(), target.getExtent(),
          source.buffer.getSizedType(), target.buffer.getSizedType()),
      {source, target});
}

/// Both ranges have as many bytes as the collective has elements.
void CommandWriter::addCollective(Commands &commands, const Range &source,
                                  const Range &target) {
  StringRef kind = step.pick(std::to_array<StringRef>(
      {"all_reduce with sum", "all_to_all", "reduce with maximum", "broadcast",
       "send", "recv"}));
  SmallVector<Range, 2> ranges;
  Names bindings;
  if (kind != "recv")
    bindings.push_back("ro " + ranges.emplace_back(source).getBinding());
  if (kind != "send")
    bindings.push_back("wo " + ranges.emplace_back(target).getBinding());
  commands.add(
      formatv(
          "stream.cmd.collective<{0} : ui8>[{1}] channel(%channel) {2}{{ {3} }",
          kind, target.length,
          kind.starts_with("all") ? "" : "param(" + pickScalar() + " : i32) ",
          llvm::join(bindings, ", ")),
      ranges);
  commands.accesses.push_back({kChannel});
}

void CommandWriter::addCacheOp(Commands &commands, const Range &target) {
  StringRef op =
      step.pick(std::to_array<StringRef>({"flush", "invalidate", "discard"}));
  Commands pair;
  pair.add(formatv("stream.cmd.{0} {1}", op, target.getBinding()), target);
  if (op != "discard")
    return commands.append(pair);
  addFill(pair, target);
  commands.lines.emplace_back("stream.cmd.serial {");
  commands.append(pair, "  ");
  commands.lines.emplace_back("}");
}

/// One command or group that conflicts with none of `avoided`. There may be
/// none.
CommandWriter::Commands CommandWriter::pickCommand(ArrayRef<Access> avoided,
                                                   unsigned nesting) {
  enum Kind : uint8_t {
    Copy,
    Fill,
    Dispatch,
    Call,
    Collective,
    CacheOp,
    Concurrent,
    Serial
  };
  constexpr unsigned kMaxNesting = 2;
  step = records.take(kRecordSize);
  Kind kind = step.pick(std::array{Copy, Copy, Copy, Fill, Fill, Dispatch,
                                   Dispatch, Dispatch, Call, Collective,
                                   CacheOp, Concurrent, Concurrent, Serial});
  Commands commands;
  if (kind >= Concurrent && nesting < kMaxNesting) {
    Commands group = pickGroup(avoided, nesting + 1, kind == Concurrent);
    commands.lines.emplace_back(kind == Concurrent ? "stream.cmd.concurrent {"
                                                   : "stream.cmd.serial {");
    commands.append(group, "  ");
    commands.lines.emplace_back("}");
    return commands;
  }
  bool isChannelFree = llvm::none_of(
      avoided, [](const Access &one) { return one.storage == kChannel; });
  if (kind >= Concurrent || (kind == Dispatch && !has(kKernels)) ||
      (kind == Call && !has(kCalls)) ||
      (kind == Collective && !(has(kCollectives) && isChannelFree)) ||
      (kind == CacheOp && !has(kCacheOps)))
    kind = Copy;

  unsigned width = kind <= Fill ? step.pick(std::array{4U, 4U, 2U, 1U}) : 4;
  unsigned length = width * (1 + step.below(4));
  if (kind != Copy && kind != Collective && step.oneIn(3))
    length = 0;
  std::optional<Range> target = findRange(true, length, avoided, width);
  if (!target)
    return commands;
  Accesses taken(avoided);
  taken.push_back(target->access);
  std::optional<Range> source = findRange(false, length, taken, width);
  if (kind == CacheOp) {
    addCacheOp(commands, *target);
  } else if (kind == Fill || !source) {
    addFill(commands, *target, width);
  } else if (kind == Copy) {
    addCopy(commands, *source, *target);
  } else if (kind == Call) {
    addCall(commands, *source, *target);
  } else if (kind == Collective) {
    addCollective(commands, *source, *target);
  } else {
    SmallVector<Range, 3> ranges = {*source};
    if (std::optional<Range> second =
            step.oneIn(3) ? findRange(false, 0, taken) : std::nullopt)
      ranges.push_back(*second);
    ranges.push_back(*target);
    addDispatch(commands, ranges, step.oneIn(2) ? "rw" : "wo");
  }
  return commands;
}

CommandWriter::Commands CommandWriter::pickGroup(ArrayRef<Access> avoided,
                                                 unsigned nesting,
                                                 bool isConcurrent) {
  Commands group;
  Accesses taken(avoided);
  for (unsigned count = (nesting ? 2 : 1) + step.below(2); count; --count) {
    Commands command = pickCommand(taken, nesting);
    if (isConcurrent)
      llvm::append_range(taken, command.accesses);
    group.append(command);
  }
  return group;
}

void CommandWriter::emitExecute(const Commands &commands) {
  Names captures;
  for (const Buffer &buffer : commands.buffers)
    captures.push_back(formatv("{0} as {1}: {2}", buffer.name,
                               buffer.getInnerName(), buffer.getSizedType()));
  std::string indent(2 * (depth + 1), ' '), region;
  for (const std::string &line : commands.lines)
    region += indent + "  " + line + "\n";
  emitAsync(commands.accesses, "stream.cmd.execute",
            "with(" + llvm::join(captures, ", ") + ") {\n" + region + indent +
                "}");
}

void CommandWriter::writeExecute() {
  // So that there is something to write.
  pickRange(true, 0);
  emitExecute(pickGroup({}, 0, /*isConcurrent=*/false));
}

} // namespace weir::fuzz
