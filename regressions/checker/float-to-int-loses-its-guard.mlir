// weir-regression: 1
// target: checker
// compiler: weir
// fault: AFTER turns a select into an and, so the poison of converting NaN reaches the result.
util.func public @f(%a: f32) -> i1 {
  %z = arith.constant 0 : i32
  %no = arith.constant false
  %ok = arith.cmpf ord, %a, %a : f32
  %s = arith.fptosi %a : f32 to i32
  %bit = arith.cmpi eq, %s, %z : i32
  %r = arith.select %ok, %bit, %no : i1
  util.return %r : i1
}
