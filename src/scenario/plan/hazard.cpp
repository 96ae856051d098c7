#include "scenario/plan/hazard.hpp"

#include "scenario/plan/plan.hpp"
#include "scenario/surface/surface_hazard.hpp"

namespace texelscope {

std::string gpuHazard(const Scenario& scenario) {
    if (hasNoEnd(scenario)) return "with a sizeInBytes of 0, a texture of bytes reads on past its memory";
    if (!isArray(scenario.resource) && scenario.upload.dstPos != Extent{}) {
        // That address could be another allocation's, and CUDA would then make the copy.
        const Plan plan = planFor(scenario, {});
        if (plan.offset + Plan::memoryOffset(plan.copies[0]) >= plan.allocatedBytes)
            return "upload.dstPos lies outside the allocation";
    }
    return surfaceHazard(scenario);
}

} // namespace texelscope
