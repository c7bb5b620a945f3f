// The text ends in blanks, where the search for aliases read past its end.
#one = 1
  