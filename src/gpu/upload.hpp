#pragma once

#include "gpu/handles.hpp"
#include "scenario/plan/plan.hpp"

namespace texelscope {

/// A scenario's data on the device, and the calls that put it there.
class UploadedData {
public:
    UploadedData(const Scenario& scenario, Plan plan);

    [[nodiscard]] bool serves(const Scenario& scenario, const Plan& plan) const {
        return plan == plan_ && scenario.data == data_;
    }
    [[nodiscard]] const std::vector<Call>& calls() const { return calls_; }

    /// Nothing where the allocation failed.
    [[nodiscard]] const std::optional<cudaResourceDesc>& resource() const { return resource_; }

private:
    void uploadMemory(const Scenario& scenario);
    void uploadArray(const Scenario& scenario);
    [[nodiscard]] cudaArray_t level(std::size_t index) const;
    [[nodiscard]] cudaError_t copy(const Copy& step, const std::byte* host) const;
    void makeCopies(const Buffer& host);

    Plan plan_;
    Data data_;
    DeviceMemory memory_;
    std::size_t pitch_ = 0; ///< as cudaMallocPitch gave it, where that allocated
    DeviceArray array_;
    MipmappedArray mipmapped_;
    std::vector<Call> calls_;
    std::optional<cudaResourceDesc> resource_;
};

cudaTextureDesc textureDesc(const Texture& texture);

} // namespace texelscope
