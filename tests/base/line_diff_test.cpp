#include "base/line_diff.hpp"
#include "base/text.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(LineDiff, AnAddedLineLeavesTheRestPaired) {
    EXPECT_THAT(changesBetween(split("a b c d e", ' '), split("new a b x d", ' ')),
                ElementsAre(LineChange{0, 0, 0, 1}, LineChange{2, 1, 3, 1}, LineChange{4, 1, 5, 0}));
    EXPECT_THAT(changesBetween(split("a b", ' '), split("a b", ' ')), IsEmpty());
}

} // namespace texelscope::test
