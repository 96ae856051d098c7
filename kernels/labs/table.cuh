#pragma once

#include "session.cuh"

#include <algorithm>
#include <type_traits>

// out[i][k] is the sum over j of table[i][j][k], computed in three ways.
namespace lab {

constexpr int maxColumns = 8;

// There is no double texel: a double is stored as int2 and put together again.
template <class T> using Texel = std::conditional_t<std::is_same_v<T, double>, int2, float>;
__device__ inline float fromTexel(float texel) { return texel; }
__device__ inline double fromTexel(int2 texel) { return __hiloint2double(texel.y, texel.x); }

struct Job {
    int columns, length;
    int firstColumn; // always 0, but the compiler cannot know that
    const int* lengths;
    double* out;
};

template <class T, bool RunTimeIndex> __global__ void sumByObjects(Job job, const cudaTextureObject_t* table) {
    const int i = blockIdx.y, k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= job.length) return;
    cudaTextureObject_t own[maxColumns];
#pragma unroll
    for (int j = 0; j < maxColumns; ++j) own[j] = j < job.columns ? table[i * job.columns + j] : 0;
    double sum = 0;
#pragma unroll
    for (int step = 0; step < maxColumns; ++step) {
        const int j = RunTimeIndex ? (job.firstColumn + step) % job.columns : step;
        // Past its end, tex1Dfetch returns 0.
        if (step < job.columns) sum += fromTexel(tex1Dfetch<Texel<T>>(own[j], k));
    }
    job.out[i * job.length + k] = sum;
}

template <class T> __global__ void sumByLayers(Job job, cudaTextureObject_t layers) {
    const int i = blockIdx.y, k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= job.length) return;
    double sum = 0;
    for (int j = 0; j < job.columns; ++j)
        sum += fromTexel(tex1DLayered<Texel<T>>(layers, k + 0.5f, i * job.columns + j));
    job.out[i * job.length + k] = sum;
}

template <class T> __global__ void sumByLdg(Job job, const T* const* __restrict__ table) {
    const int i = blockIdx.y, k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= job.length) return;
    double sum = 0;
    for (int buffer = i * job.columns; buffer < (i + 1) * job.columns; ++buffer) {
        if (k < job.lengths[buffer]) sum += __ldg(table[buffer] + k);
    }
    job.out[i * job.length + k] = sum;
}

template <class T> class TableRun {
public:
    explicit TableRun(const Table& table)
        : table_(table), host_(table.rows * table.columns), grid_((table.length + 255) / 256, table.rows) {
        std::vector<int> lengths;
        for (int buffer = 0; buffer < table.rows * table.columns; ++buffer) {
            lengths.push_back(table.lengthOf(buffer));
            for (int k = 0; k < lengths.back(); ++k) host_[buffer].push_back(static_cast<T>(table.valueOf(buffer, k)));
            buffers_.push_back(table.hostBuffers ? host_[buffer].data() : session_.upload(host_[buffer]));
        }
        job_ = {table.columns, table.length, 0, session_.upload(lengths),
                session_.upload(std::vector<double>(table.rows * table.length))};
    }

    Report run() {
        for (const auto kernel : {sumByObjects<T, false>, sumByObjects<T, true>}) {
            cudaFuncAttributes attributes{};
            if (session_.check("cudaFuncGetAttributes", cudaFuncGetAttributes(&attributes, kernel)))
                session_.report.localBytes.push_back(attributes.localSizeBytes);
        }
        if (!measure(table_.method) || table_.hostBuffers) return session_.report;
        for (const auto method : {Table::Method::Objects, Table::Method::Layered, Table::Method::Ldg}) {
            if (method != table_.method && (method != Table::Method::Layered || fitsInLayers())) measure(method);
        }
        return session_.report;
    }

private:
    bool fitsInLayers() const {
        int device = 0, widest = 0;
        cudaGetDevice(&device);
        cudaDeviceGetAttribute(&widest, cudaDevAttrMaxTexture1DLayeredWidth, device);
        return table_.length <= widest;
    }

    cudaTextureObject_t create(const cudaResourceDesc& resource) {
        const cudaTextureDesc description{};
        cudaTextureObject_t texture = 0;
        if (session_.check("cudaCreateTextureObject",
                           cudaCreateTextureObject(&texture, &resource, &description, nullptr))) {
            session_.later([texture] { cudaDestroyTextureObject(texture); });
        }
        return texture;
    }

    std::function<void()> byObjects() {
        std::vector<cudaTextureObject_t> objects;
        for (std::size_t buffer = 0; buffer < buffers_.size(); ++buffer) {
            cudaResourceDesc resource{};
            resource.resType = cudaResourceTypeLinear;
            resource.res.linear = {buffers_[buffer], cudaCreateChannelDesc<Texel<T>>(),
                                   host_[buffer].size() * sizeof(T)};
            objects.push_back(create(resource));
        }
        const cudaTextureObject_t* table = session_.upload(objects);
        const auto kernel = table_.runTimeIndex ? sumByObjects<T, true> : sumByObjects<T, false>;
        return [this, table, kernel] { kernel<<<grid_, 256>>>(job_, table); };
    }

    std::function<void()> byLayers() {
        const std::size_t length = table_.length;
        const cudaChannelFormatDesc channel = cudaCreateChannelDesc<Texel<T>>();
        cudaArray_t array = nullptr;
        session_.check(
            "cudaMalloc3DArray",
            cudaMalloc3DArray(&array, &channel, make_cudaExtent(length, 0, buffers_.size()), cudaArrayLayered));
        session_.later([array] { cudaFreeArray(array); });
        for (std::size_t layer = 0; layer < buffers_.size(); ++layer) {
            cudaMemcpy3DParms copy{};
            copy.srcPtr = make_cudaPitchedPtr(buffers_[layer], length * sizeof(T), length, 1);
            copy.dstArray = array;
            copy.dstPos = make_cudaPos(0, 0, layer);
            copy.extent = make_cudaExtent(length, 1, 1);
            copy.kind = cudaMemcpyDefault;
            session_.check("cudaMemcpy3D", cudaMemcpy3D(&copy));
        }
        cudaResourceDesc resource{};
        resource.resType = cudaResourceTypeArray;
        resource.res.array.array = array;
        return [this, layers = create(resource)] { sumByLayers<T><<<grid_, 256>>>(job_, layers); };
    }

    std::function<void()> byLdg() {
        const T* const* table = session_.upload(buffers_);
        return [this, table] { sumByLdg<T><<<grid_, 256>>>(job_, table); };
    }

    /// The first method measured gives the values, and the others are compared with it.
    bool measure(Table::Method method) {
        // Every layer has the array's width, so shorter buffers cannot be layers.
        if (method == Table::Method::Layered && host_.back().size() != host_.front().size()) return false;
        const std::function<void()> launch = method == Table::Method::Objects   ? byObjects()
                                             : method == Table::Method::Layered ? byLayers()
                                                                                : byLdg();
        const std::size_t count = table_.rows * table_.length;
        if (!session_.check("cudaMemset", cudaMemset(job_.out, 0, count * sizeof(double)))) return false;
        launch();
        if (!session_.finishKernel()) return false;
        const std::vector<double> values = session_.download(job_.out, count);
        if (session_.report.values.empty()) session_.report.values = values;

        cudaEvent_t start = nullptr, stop = nullptr;
        cudaEventCreate(&start);
        cudaEventCreate(&stop);
        std::vector<float> times(21);
        for (float& time : times) {
            cudaEventRecord(start);
            launch();
            cudaEventRecord(stop);
            cudaEventSynchronize(stop);
            session_.check("cudaEventElapsedTime", cudaEventElapsedTime(&time, start, stop));
        }
        cudaEventDestroy(start);
        cudaEventDestroy(stop);
        std::sort(times.begin(), times.end());
        const char* names[] = {"objects", "layered", "ldg"};
        session_.report.timings.push_back(
            {names[static_cast<int>(method)], times[times.size() / 2], values == session_.report.values});
        return true;
    }

    Table table_;
    std::vector<std::vector<T>> host_;
    std::vector<T*> buffers_;
    dim3 grid_;
    Job job_{};
    Session session_;
};

Report run(const Table& table) { return table.doubles ? TableRun<double>(table).run() : TableRun<float>(table).run(); }

} // namespace lab
