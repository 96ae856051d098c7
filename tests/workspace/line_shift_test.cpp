#include "workspace/program/line_shift.hpp"

#include <gtest/gtest.h>

namespace texelscope::test {

TEST(LineShift, FollowsTheLinesAroundAnEdit) {
    const LineShift shift("a\nb\nc\nd", "a\nx\ny\nc\nd");
    EXPECT_EQ(shift.forward(1), 1U);
    EXPECT_EQ(shift.forward(2), 0U);
    EXPECT_EQ(shift.forward(3), 4U);
    EXPECT_EQ(shift.back(3), 0U);
    EXPECT_EQ(shift.back(5), 4U);
    EXPECT_EQ(LineShift("a\nb", "a\nb").forward(2), 2U);
}

} // namespace texelscope::test
