// expect: unknown
util.func public @f(%x: i128) {
  "cf.switch"(%x)[^b, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<36893488147419103233> : vector<1xi128>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i128) -> ()
^a:
  "x.y"() : () -> ()
  cf.br ^b
^b:
  util.return
}
