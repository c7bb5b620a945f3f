// weir-regression: 1
// target: parse
// compiler: weir
// fault: error: what was printed does not parse: expected valid keyword
util.global private @device0 : !hal.
util.global private @device1 : !hal.device
