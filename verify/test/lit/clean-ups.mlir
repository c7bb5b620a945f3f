// What other compilers tidy while they schedule, written `«before|after»`.
// RUN: sed -E 's/«([^|]*)\|[^|]*»/\1/g' %s > %t.before.mlir
// RUN: sed -E 's/«[^|]*\|([^|]*)»/\1/g' %s > %t.after.mlir
// RUN: not weir-verify %t.before.mlir %t.after.mlir | FileCheck %s

!r = !stream.resource<transient>
util.global private mutable @state : !r
util.global private mutable @count : index
util.global private mutable @flag : i1
util.func private @outside()

// CHECK: @unused_through_a_branch: proved
util.func @unused_through_a_branch(%a: !r, %b: !r, %p: i1, %v: i32, %n: index) {
  %c0 = arith.constant 0 : index
  «%w = stream.async.fill %v, %a[%c0 to %n for %n] : i32 -> %a as !r{%n}|»
  «%x = scf.if %p -> !r { scf.yield %w : !r } else { scf.yield %b : !r }|»
  util.return
}

// CHECK: @used_through_a_branch: refuted
util.func @used_through_a_branch(%a: !r, %b: !r, %p: i1, %v: i32, %n: index) -> !r {
  %c0 = arith.constant 0 : index
  «%w = stream.async.fill %v, %a[%c0 to %n for %n] : i32 -> %a as !r{%n}|»
  %x = scf.if %p -> !r { scf.yield «%w|%a» : !r } else { scf.yield %b : !r }
  util.return %x : !r
}

// CHECK: @unused_but_seen_by_a_call: refuted
util.func @unused_but_seen_by_a_call(%v: i32) {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %a = util.global.load @state : !r
  «%w = stream.async.fill %v, %a[%c0 to %n for %n] : i32 -> %a as !r{%n}|»
  util.call @outside() : () -> ()
  util.return
}

// CHECK: @unused_but_read_in_the_next_trip: refuted
util.func @unused_but_read_in_the_next_trip(%v: i32, %trips: index, %first: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 16 : index
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %first) -> !r {
    %a = util.global.load @state : !r
    %copy = stream.async.clone %a : !r{%n} -> !r{%n}
    «%w = stream.async.fill %v, %a[%c0 to %n for %n] : i32 -> %a as !r{%n}|»
    scf.yield %copy : !r
  }
  util.return %last : !r
}

// CHECK: @each_trip_yields_the_same: proved
util.func @each_trip_yields_the_same(%a: !r, %b: !r) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %x = scf.for %i = %c0 to %c9 step %c1 iter_args(%y = %a) -> !r { scf.yield %b : !r }
  util.return «%x|%b» : !r
}

// CHECK: @there_may_be_no_trip: refuted
util.func @there_may_be_no_trip(%a: !r, %b: !r, %trips: index) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = scf.for %i = %c0 to %trips step %c1 iter_args(%y = %a) -> !r { scf.yield %b : !r }
  util.return «%x|%b» : !r
}

// CHECK: @a_block_argument_that_never_changes: proved
util.func @a_block_argument_that_never_changes(%a: !r, %trips: index) -> !r {
  %c1 = arith.constant 1 : index
  cf.br ^loop(%c1, %a : index, !r)
^loop(%i: index, %x: !r):
  %next = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %i, %trips : index
  cf.cond_br %more, ^loop(%next, %x : index, !r), ^exit(%x : !r)
^exit(%y: !r):
  util.return «%y|%a» : !r
}

// CHECK: @every_trip_waits: proved
util.func @every_trip_waits(%v: i32, %n: index) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %raw, %done = stream.async.execute with() -> !r{%n} {
    %s = stream.async.splat %v : i32 -> !r{%n}
    stream.yield %s : !r{%n}
  } => !stream.timepoint
  scf.for %i = %c0 to %c9 step %c1 { %w = stream.timepoint.await %done => %raw : !r{%n} }
  «%ready = stream.timepoint.await %done => %raw : !r{%n}|»
  util.return «%ready|%raw» : !r
}

// CHECK: @no_trip_may_wait: refuted
util.func @no_trip_may_wait(%v: i32, %trips: index) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 16 : index
  %raw, %done = stream.async.execute with() -> !r{%n} {
    %s = stream.async.splat %v : i32 -> !r{%n}
    stream.yield %s : !r{%n}
  } => !stream.timepoint
  scf.for %i = %c0 to %trips step %c1 { %w = stream.timepoint.await %done => %raw : !r{%n} }
  «%ready = stream.timepoint.await %done => %raw : !r{%n}|»
  util.return «%ready|%raw» : !r
}

// CHECK: @a_while_that_a_wrong_guess_would_skip: refuted
util.func @a_while_that_a_wrong_guess_would_skip(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %k = arith.constant «1|2» : i32
  util.global.store %c0, @count : index
  scf.for %i = %c0 to %n step %c1 {
    util.global.store %c1, @count : index
  }
  %w = scf.while (%x = %zero) : (i32) -> i32 {
    %g = util.global.load @count : index
    %more = arith.cmpi ne, %g, %c0 : index
    scf.condition(%more) %x : i32
  } do {
  ^bb0(%y: i32):
    util.global.store %c0, @count : index
    %z = arith.addi %y, %k : i32
    scf.yield %z : i32
  }
  util.return %w : i32
}

// CHECK: @an_await_that_never_runs: refuted
util.func @an_await_that_never_runs(%a: !r, %v: i32, %t: !stream.timepoint) -> !r {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %n = arith.constant 16 : index
  %true = arith.constant true
  %false = arith.constant false
  util.global.store %true, @flag : i1
  scf.for %i = %c0 to %c3 step %c1 { util.global.store %false, @flag : i1 }
  %p = util.global.load @flag : i1
  %b = scf.if %p -> !r {
    %x = stream.timepoint.await %t => %a : !r{%n}
    scf.yield %x : !r
  } else { scf.yield %a : !r }
  %g = util.global.load @state : !r
  «%c = stream.async.clone %b : !r{%n} -> !r{%n}|»
  %w = stream.async.fill %v, %g[%c0 to %n for %n] : i32 -> %g as !r{%n}
  «|%c = stream.async.clone %b : !r{%n} -> !r{%n}»
  util.global.store %w, @state : !r
  util.return %c : !r
}

// CHECK: @storage_that_leaks_through_a_select: {{unknown|refuted}}
util.func @storage_that_leaks_through_a_select(%a: !r, %v: i32, %t: !stream.timepoint, %p: i1) -> !r {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %b = stream.async.splat %z : i32 -> !r{%n}
  %old = util.global.load @state : !r
  %x = arith.select %p, %b, %old : !r
  util.global.store %x, @state : !r
  util.call @outside() : () -> ()
  %g = util.global.load @state : !r
  «%c = stream.async.clone %b : !r{%n} -> !r{%n}|»
  %w = stream.async.fill %v, %g[%c0 to %n for %n] : i32 -> %g as !r{%n}
  «|%c = stream.async.clone %b : !r{%n} -> !r{%n}»
  util.global.store %w, @state : !r
  util.return %c : !r
}

// CHECK: @unused_but_returned: {{unknown|refuted}}
util.func @unused_but_returned(%p: i1, %v: i32) -> !r {
  %c0 = arith.constant 0 : index
  %n = arith.constant 16 : index
  %z = arith.constant 0 : i32
  %s = stream.async.splat %z : i32 -> !r{%n}
  %t = stream.async.splat %z : i32 -> !r{%n}
  %x = arith.select %p, %s, %t : !r
  «%w = stream.async.fill %v, %x[%c0 to %n for %n] : i32 -> %x as !r{%n}|»
  util.return %s : !r
}
