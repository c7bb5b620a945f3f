// The programs for code motion and for memoize outlining.

#include "Generate/Templates.h"

namespace weir::fuzz {

/// v is an i32, b an i1, m a memref and i an index.
static constexpr auto kMotionSteps = std::to_array<StringRef>({
    "$V = arith.`addi|muli|xori|subi` $v, $v $@ : i32",
    "$V = arith.`addi|andi` $v, $v $@ : i32",
    "$V = arith.`divui|remsi` $v, $v $@ : i32",
    "$V = arith.constant $@ `0|1|-1|7` : i32",
    "$B = arith.cmpi `slt|eq`, $v, $v $@ : i32",
    "$V = arith.select $b, $v, $v $@ : i32",
    "$V = memref.load $m[] $@ : memref<i32>",
    "memref.store $v, $m[] $@ : memref<i32>",
    "$V = func.call @effect($v) $@ : (i32) -> i32",
    "$V = scf.if $b -> i32 {$(\n$*scf.yield $v : i32\n$)} else {$(\n$*scf.yield $v : i32\n$)} $@",
    "$V = scf.for $($I = %zero to `%n|%one` step %one iter_args($V = $v) -> i32 {\n$*scf.yield $v : i32\n$)} $@",
    "$V = scf.execute_region -> i32 {$(\n$*scf.yield $v : i32\n$)} $@",
});

std::string generateMotion(Choices &records) {
  Choices frame = records.take(kRecordSize);
  TemplateWriter writer(records, kMotionSteps);
  writer.provide('v', {"%x", "%y"});
  writer.provide('b', {"%p"});
  writer.provide('m', {"%left", "%right"});
  writer.write(
      "func.func private @effect(i32) -> i32\n"
      "func.func @main(%x: i32, %y: i32, %p: i1, %n: index, %left: memref<i32>, %right: memref<i32>) -> (i32, i32) {\n"
      "%zero = arith.constant 0 : index\n%one = arith.constant 1 : index\n$*");
  if (frame.oneIn(4))
    writer.write(
        "cf.cond_br $b, ^side, ^next($v : i32)\n^side:$(\n$*cf.br ^next($v : i32)\n$)^next($V: i32):\n");
  if (frame.oneIn(32))
    writer.write(
        "$V = \"weir.region\"() ({$(\n$*\"weir.yield\"($v) : (i32) -> ()\n$)}) : () -> i32\n");
  writer.writeAllSteps();
  writer.write(
      "$V = arith.addi $v, $v $@ : i32\nreturn $1, %x : i32, i32\n}\n");
  SmallVector<StringRef> markers = {frame.oneIn(2) ? "{weir.move_value}"
                                                   : "{weir.move_operands}",
                                    "{weir.point}"};
  if (frame.oneIn(8))
    std::swap(markers[0], markers[1]);
  return writer.take(markers, frame);
}

/// v is an i32, b an i1, d a device and q a queue affinity.
static constexpr auto kMemoizeSteps = std::to_array<StringRef>({
    "$D = util.global.load `@first|@second|@late` : !hal.device",
    "$D = arith.select $b, $d, $d : !hal.device",
    "$D = scf.if $b -> !hal.device {$(\n$*scf.yield $d : !hal.device\n$)} else {$(\nscf.yield $d : !hal.device\n$)}",
    "$D = scf.for $($I = %zero to `%zero|%one|%three` step %one iter_args($D = $d) -> !hal.device {\n$*scf.yield $d : !hal.device\n$)}",
    "$D = util.call @choose($b, $d) : (i1, !hal.device) -> !hal.device",
    "$Q = arith.constant `-1|1|2` : i64",
    "$Q = arith.select $b, $q, $q : i64",
    "$V = arith.trunci $q : i64 to i32",
    "$V = arith.constant `3|4` : i32",
    "$V = arith.`addi|muli` $v, $v : i32",
    "$V = util.global.load `@fixed|@fixed|@computed|@count` : i32",
    "`$B = arith.cmpi slt, $v, $v|util.global.store $v, @count` : i32",
    "$V = util.call @helper($d, $q) : (!hal.device, i64) -> i32",
    "$V = hal.device.memoize<$d : !hal.device> affinity($q) -> i32 {$(\n$V = arith.constant 5 : i32\n$*hal.return $v : i32\n$)}",
    "$V, $V = hal.device.memoize<$d : !hal.device> affinity($q) -> i32, i32 {$(\n$*hal.return $v, $v : i32, i32\n$)}",
    "hal.device.memoize<$d : !hal.device> affinity($q) {$(\n$*hal.return\n$)}",
});

static constexpr StringLiteral kMemoizeFrame =
    R"(util.global private @first : !hal.device
util.global private @second : !hal.device
util.global private @fixed = 9 : i32
util.global private @computed : i32
util.global private mutable @count : i32
`|util.global private @__main_memoize_apply = 1 : i32`
util.func private @choose(%p: i1, %other: !hal.device) -> !hal.device {
  %first = util.global.load @first : !hal.device
  %device = arith.select %p, %first, %other : !hal.device
  util.return %device : !hal.device
}
util.func `private|private|public` @helper(%device: !hal.device, %queues: i64) -> i32 {
  %kept = hal.device.memoize<%device : !hal.device> affinity(%queues) -> i32 {
    %value = util.global.load `@fixed|@fixed|@count` : i32
    hal.return %value : i32
  }
  util.return %kept : i32
}
util.initializer {
  %device = util.global.load `@first|@second` : !hal.device
  %any = arith.constant -1 : i64
  %value = `arith.constant 6 : i32|util.call @helper(%device, %any) : (!hal.device, i64) -> i32`
  util.global.store %value, @computed : i32
  util.return
}
util.global private @late : !hal.device
util.func public @main(%x: i32, %p: i1, %given: !hal.device, %asked: i64) -> (i32, i32) {
%device = util.global.load @first : !hal.device
%any = arith.constant -1 : i64
%two = arith.constant 2 : i32
%zero = arith.constant 0 : index
%one = arith.constant 1 : index
%three = arith.constant 3 : index
)";

std::string generateMemoize(Choices &records) {
  TemplateWriter writer(records, kMemoizeSteps);
  writer.provide('v', {"%x", "%two"});
  writer.provide('b', {"%p"});
  writer.provide('d', {"%given", "%device"});
  writer.provide('q', {"%asked", "%any"});
  writer.write(kMemoizeFrame);
  writer.writeAllSteps();
  writer.write("util.return $v, %two : i32, i32\n}\n");
  return writer.take();
}

} // namespace weir::fuzz
