#include "formats/data/sample_export.hpp"
#include "model/model.hpp"
#include "support/testing.hpp"

namespace texelscope::test {

TEST(SampleExport, CsvHasArgumentsAndValues) {
    const Scenario s = loadPreset("texel-centres");
    EXPECT_EQ(samplesAsCsv(s.fetch.function, Coordinates(s), runModel(s)), "x,value\n0.5,10\n1.5,20\n2.5,40\n3.5,30\n");
    EXPECT_THAT(samplesAsNpy(runModel(loadPreset("gather"))),
                HasSubstr("'descr': '<f4', 'fortran_order': False, 'shape': (4, 4,)"));
}

} // namespace texelscope::test
