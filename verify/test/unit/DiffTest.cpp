#include "Report/Diff.h"

#include <gtest/gtest.h>

using namespace weir;

TEST(Diff, PassesOverTheNamesOfValues) {
  EXPECT_EQ(diffPrograms("%0 = a\n%1 = b %0\n", "%x = a\n%y_2 = b %x\nc"),
            " %x = a\n %y_2 = b %x\n+c\n");
  EXPECT_EQ(diffPrograms("%0 = a\n%1 = c\n%2 = b %0\n", "%0 = a\n%1 = b %0\nd"),
            " %0 = a\n-%1 = c\n %1 = b %0\n+d\n");
}

TEST(Diff, ShowsAnotherOperand) {
  EXPECT_EQ(diffPrograms("b %0\n", "b %0\n"), "");
  EXPECT_EQ(diffPrograms("b %0\n", "b %1\n"), "-b %0\n+b %1\n");
}

TEST(Diff, ShowsThreeLinesAroundEachChange) {
  EXPECT_EQ(diffPrograms("0\n1\n2\n3\nold\na\nb\nc\nd\ne\nf\ng\nlast",
                         "0\n1\n2\n3\nnew\na\nb\nc\nd\ne\nf\ng"),
            " 1\n 2\n 3\n-old\n+new\n a\n b\n c\n ...\n e\n f\n g\n-last\n");
}

TEST(Diff, SaysWhereItStops) {
  std::string before, after;
  for (int line = 0; line < 2000; ++line) {
    before += "old\n";
    after += line ? "old\n" : "new\n";
  }
  EXPECT_TRUE(
      StringRef(diffPrograms(before, after)).ends_with("not compared)\n"));
}
