// weir-regression: 1
// target: checker
// compiler: weir
// fault: A case of a 128-bit switch changes from 2^64 + 1 to 2^65 + 1.
util.func public @f(%x: i128) {
  "cf.switch"(%x)[^b, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<18446744073709551617> : vector<1xi128>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i128) -> ()
^a:
  "x.y"() : () -> ()
  cf.br ^b
^b:
  util.return
}
