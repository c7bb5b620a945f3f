module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {weir.move_operands} in %root : (!transform.any_op) -> !transform.any_op
    %point = transform.structured.match attributes {weir.point} in %root : (!transform.any_op) -> !transform.any_op
    transform.test.move_operand_deps %op before %point : !transform.any_op, !transform.any_op
    transform.yield
  }
}
