// RUN: weir-opt %s --iree-stream-schedule-execution -o %t.mlir
// RUN: FileCheck %s --implicit-check-not=@dead < %t.mlir
// RUN: weir-verify %s %t.mlir --expect-scheduled

!r = !stream.resource<transient>
util.global private mutable @state : !r

// CHECK-LABEL: @a_carried_value_that_only_feeds_itself
// CHECK: scf.for {{.*}} -> (!stream.resource<transient>) {
// CHECK: @ex::@live
util.func @a_carried_value_that_only_feeds_itself(%a: !r, %n: index) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = stream.async.dispatch @ex::@dead() : () -> !r{%n}
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %start, %y = %a) -> (!r, !r) {
    %u = stream.async.dispatch @ex::@dead(%x[%c0 to %n for %n]) : (!r{%n}) -> %x{%n}
    %v = stream.async.dispatch @ex::@live(%y[%c0 to %n for %n]) : (!r{%n}) -> !r{%n}
    scf.yield %u, %v : !r, !r
  }
  util.return %r#1 : !r
}

// CHECK-LABEL: @a_branch_and_a_block_argument
// CHECK-NOT: scf.if
// CHECK: ^bb1:
util.func @a_branch_and_a_block_argument(%a: !r, %p: i1, %n: index) {
  %r = scf.if %p -> !r {
    %x = stream.async.dispatch @ex::@dead() : () -> !r{%n}
    scf.yield %x : !r
  } else {
    scf.yield %a : !r
  }
  cf.br ^next(%r : !r)
^next(%unused: !r):
  util.return
}

// CHECK-LABEL: @a_write_after_the_last_read
// CHECK: @ex::@live
util.func @a_write_after_the_last_read(%n: index) -> !r {
  %c0 = arith.constant 0 : index
  %x = stream.async.dispatch @ex::@live() : () -> !r{%n}
  %y = stream.async.clone %x : !r{%n} -> !r{%n}
  %z = stream.async.dispatch @ex::@dead(%x[%c0 to %n for %n]) : (!r{%n}) -> %x{%n}
  util.return %y : !r
}

// CHECK-LABEL: @writes_that_others_can_see
// CHECK-DAG: @ex::@lent
// CHECK-DAG: @ex::@global
util.func @writes_that_others_can_see(%a: !stream.resource<external>, %n: index) {
  %c0 = arith.constant 0 : index
  %g = util.global.load @state : !r
  %x = stream.async.dispatch @ex::@lent(%a[%c0 to %n for %n]) : (!stream.resource<external>{%n}) -> %a{%n}
  %y = stream.async.dispatch @ex::@global(%g[%c0 to %n for %n]) : (!r{%n}) -> %g{%n}
  util.return
}

// CHECK-LABEL: @a_write_that_the_next_trip_reads
// CHECK: @ex::@write
util.func @a_write_that_the_next_trip_reads(%a: !r, %n: index) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = stream.async.dispatch @ex::@make() : () -> !r{%n}
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%y = %a) -> !r {
    %copy = stream.async.clone %x : !r{%n} -> !r{%n}
    %w = stream.async.dispatch @ex::@write(%x[%c0 to %n for %n]) : (!r{%n}) -> %x{%n}
    scf.yield %copy : !r
  }
  util.return %r : !r
}

// CHECK-LABEL: @contents_that_a_fill_replaces
// CHECK: stream.async.splat
util.func @contents_that_a_fill_replaces(%n: index, %v: i32) -> !r {
  %c0 = arith.constant 0 : index
  %x = stream.async.dispatch @ex::@dead() : () -> !r{%n}
  %y = stream.async.fill %v, %x[%c0 to %n for %n] : i32 -> %x as !r{%n}
  util.return %y : !r
}

util.global private mutable @table : !stream.resource<constant>

// CHECK-LABEL: @a_write_to_a_constant_global
// CHECK: stream.async.fill
util.func @a_write_to_a_constant_global(%n: index, %v: i32) {
  %c0 = arith.constant 0 : index
  %g = util.global.load @table : !stream.resource<constant>
  %x = stream.async.fill %v, %g[%c0 to %n for %n] : i32 -> %g as !stream.resource<constant>{%n}
  util.return
}
