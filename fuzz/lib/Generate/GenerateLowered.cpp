// A function of the tensor, resource, command and channel ops, in the shapes
// that their folds match. The checker has no model of them, so their folds are
// tested for ending, and for giving valid IR, but not for their meaning.

#include "Generate/Templates.h"

namespace weir::fuzz {

/// r is a resource, s a staging one, t a timepoint, i an index, v an i32, b an
/// i1, f a fence, w a buffer view and c a channel.
static constexpr auto kSteps = std::to_array<StringRef>({
    "$I = `arith.addi $i, $i|arith.constant 0|arith.constant 8` : index",
    "$V = arith.constant `0|16843009|65537` : i32",
    "\"weir.use\"($r, $i, $t, $v) : (!r, index, !stream.timepoint, i32) -> ()",
    "$R = stream.resource.subview $r[$i] : !r{%n} -> !r{`%n|$i`}",
    "$R = stream.resource.subview $r[$i] : !r{%n} -> !r{%m}\n$R = stream.resource.subview $2[$i] : !r{%n} -> !r{%m}\n$R = arith.select $b, $1, $4 : !r",
    "$I = stream.resource.size $r : !r",
    "$R = builtin.unrealized_conversion_cast $r, %n : !r, index to !r\n$I = stream.resource.size $1 : !r",
    "$R = stream.resource.alloc uninitialized : !r{%n}\n$R, $T = stream.timepoint.barrier $1 : !r{%n} => !stream.timepoint",
    "$R, $T = stream.resource.alloca uninitialized `await($t) =>|:` !r{%n} => !stream.timepoint",
    "$T = stream.resource.dealloca `await($t) =>|` $r : !r{%n} => !stream.timepoint",
    "$I, $I, $I = stream.resource.pack `offset($i)|` slices({[`0|3`, 4] = $i, [1, 9] = $i}) : index",
    "`$I, $I = stream.resource.pack slices({[0, 4] = $i})|$I = stream.resource.pack slices({})` : index",
    "$R, $T = stream.resource.transients $r : !r{%n} from %storage : !r{%m} => !stream.timepoint",
    "$S = stream.resource.subview $s[$i] : !s{%n} -> !s{%m}\n`$V = stream.resource.load $1[$i] : !s{%m} -> i32|stream.resource.store $v, $1[$i] : i32 -> !s{%m}`",
    "$C = stream.channel.create `rank($i) count($i)|` : !stream.channel\n$I = stream.channel.`rank|count` $1 : index",
    "$T = stream.timepoint.immediate => !stream.timepoint",
    "$T = stream.timepoint.join max($t, $t`|, $t`) => !stream.timepoint",
    "$T = stream.timepoint.import $f : (!hal.fence) => !stream.timepoint\n$F = stream.timepoint.export $t => (!hal.fence)\n\"weir.use\"($3) : (!hal.fence) -> ()",
    "$F = hal.fence.create device(%device : !hal.device) flags(\"None\") : !hal.fence\n$T = stream.timepoint.import %fence : (!hal.fence) => !stream.timepoint\nstream.timepoint.chain_external $t => ($1 : !hal.fence)",
    "$R = stream.timepoint.await `|sync` $t => $r : !r{%n}",
    "$R, $R = stream.timepoint.await $t => $r, $r : !r{%n}, !r{%n}",
    "$R, $T = stream.timepoint.barrier $r : !r{%n} => !stream.timepoint",
    "$R = stream.tensor.import $w : !hal.buffer_view -> tensor<4xi32> in !r{%n}",
    "$W = stream.tensor.export $r : tensor<4xi32> in !r{%n} -> !hal.buffer_view\n\"weir.use\"($1) : (!hal.buffer_view) -> ()",
    "$R = stream.tensor.constant : `tensor<4xi32> in !r = dense<7> : tensor<4xi32>|tensor<0xi32> in !r = dense<> : tensor<0xi32>|tensor<?xi32>{$i} in !r = dense<[1, 2]> : tensor<2xi32>`",
    "$R = `stream.tensor.splat $v : i32 ->|stream.tensor.empty :` tensor<4xi32> in !r{%n}",
    "$R = stream.tensor.`clone|encode` $r : tensor<4xi32> in !r{%n} -> tensor<4xi32`|, #iree_encoding.identity|, #iree_encoding.padding<[0]>`> in !r{%n}",
    "$X = stream.tensor.clone $r : tensor<4xi32> in !r{%n} -> tensor<4xi32> in !any{%n}\n$S = stream.async.transfer $1 : !any{%n} -> !s{%n}\n$V = stream.tensor.load $3[$i] : tensor<4xi32> in !s{%n} -> i32",
    "$X = arith.bitcast $v : i32 to f32\n$S = stream.async.store $1, $s[$i] : f32 -> $4 as !s{%n}\n\"weir.use\"($3) : (!s) -> ()",
    "$R = stream.async.splat $v : i32 -> !r{%n}",
    "$R = stream.async.slice $r[$i to %n] : !r{%n} -> !r{`%n|%m`}",
    "$R = stream.async.clone $r : !r{%n} -> !r{%n}",
    "$R = stream.async.fill $v, $r[%zero to %n for `%n|%m`] : i32 -> $3 as !r{%n}",
    "$R = stream.async.update $r, $r[%zero to %n] : !r{%n} -> $3 as !r{%n}",
    "$R, $T = stream.async.parameter.load %key[%at] : !r{%n} => !stream.timepoint",
    "$R, $T = stream.async.parameter.`read %key[%at] -> $r[$i to %n for %m]|write $r[$i to %n for %m] -> %key[%at]` : !r{%n} => !stream.timepoint",
    "$R, $T = stream.async.parameter.`gather { %key[%at] -> $r[$i to %n for %m] : !r{%n}|scatter { $r[$i to %n for %m] : !r{%n} -> %key[%at]` } : !r => !stream.timepoint",
    "$R, $T = stream.cmd.parameter.load { %key[%at] : !r{%n} } => !stream.timepoint",
    "$T = stream.cmd.parameter.`read %key[%at] -> $r[$i for %m] : !r{%n}|write $r[$i for %m] : !r{%n} -> %key[%at]|gather { %key[%at] -> $r[$i for %m] : !r{%n} }|scatter { $r[$i for %m] : !r{%n} -> %key[%at] }` => !stream.timepoint",
    "$T = stream.cmd.execute `await($t) =>|` with($r as $($A: !r{%n}, $r as $A: !r{%n}) {\n"
    "`|stream.cmd.discard $a[$i for %m] : !r{%n}|stream.cmd.flush $a[$i for %m] : !r{%n}|stream.cmd.invalidate $a[$i for %m] : !r{%n}|"
    "stream.cmd.fill $v, $a[$i for %m] : i32 -> !r{%n}|stream.cmd.copy $a[$i], $a[$i], %m : !r{%n} -> !r{%n}|"
    "stream.cmd.dispatch @kernels::@k { rw $a[$i for %m] : !r{%n} }|"
    "stream.cmd.collective<all_reduce with sum : f32>[%m] channel($c) { ro $a[$i for %m] : !r{%n}, wo $a[$i for %m] : !r{%n} }`\n$)} => !stream.timepoint",
    "$R, $R, $T = stream.async.execute `await($t) =>|` with($r as $($A: !r{%n}) -> (!r{%n}, !r{%n}) {\n"
    "`|$A = stream.async.clone $a : !r{%n} -> !r{%n}|$A = stream.async.splat $v : i32 -> !r{%n}`\nstream.yield $a, $a : !r{%n}, !r{%n}\n$)} => !stream.timepoint",
    "scf.if $b {$(\n$*\"weir.use\"($r) : (!r) -> ()\n$)}",
});

std::string generateLowered(Choices &records) {
  TemplateWriter writer(records, kSteps);
  for (auto [kind, name] : {std::pair{'r', "%storage"},
                            {'r', "%resource"},
                            {'s', "%staging"},
                            {'t', "%start"},
                            {'i', "%m"},
                            {'i', "%zero"},
                            {'v', "%x"},
                            {'b', "%p"},
                            {'f', "%fence"},
                            {'w', "%view"},
                            {'c', "%channel"}})
    writer.provide(kind, {name});
  writer.write(R"(!r = !stream.resource<transient>
!s = !stream.resource<staging>
!any = !stream.resource<*>
util.func public @lowered(%storage: !r, %resource: !r, %staging: !s, %start: !stream.timepoint, %n: index, %m: index, %x: i32, %p: i1,
    %fence: !hal.fence, %view: !hal.buffer_view, %channel: !stream.channel, %device: !hal.device, %key: !util.buffer, %at: i64) -> (!r, !stream.timepoint, index, i32) {
"weir.unmodelled"() ({}) : () -> ()
%zero = arith.constant 0 : index
$*`|cf.cond_br %p, ^side, ^next
^side:$(
$*cf.br ^next
$)^next:`
)");
  writer.writeAllSteps();
  writer.write(
      "util.return $r, $t, $i, $v : !r, !stream.timepoint, index, i32\n}\n");
  return writer.take();
}

} // namespace weir::fuzz
