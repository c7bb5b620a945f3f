// Several splats and awaits want the place just before one user.
// RUN: weir-opt %s --canonicalize=test-convergence | FileCheck %s

!r = !stream.resource<transient>

// CHECK: test.other
// CHECK-COUNT-3: stream.async.splat
// CHECK: test.use
util.func @rivals(%n: index, %u: i32, %v: i32, %w: i32, %s: !stream.timepoint, %t: !stream.timepoint, %x: !r, %y: !r) {
  %a = stream.async.splat %u : i32 -> !r{%n}
  %p = stream.timepoint.await %s => %x : !r{%n}
  %b = stream.async.splat %v : i32 -> !r{%n}
  %q = stream.timepoint.await %t => %y : !r{%n}
  %c = stream.async.splat %w : i32 -> !r{%n}
  "test.other"() : () -> ()
  "test.use"(%a, %b, %c, %p, %q) : (!r, !r, !r, !r, !r) -> ()
  util.return
}
