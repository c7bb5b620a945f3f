// weir-regression: 1
// target: parse
// compiler: weir
// fault: The text ends in blanks, where the search for aliases read past its end.
#one = 1
  