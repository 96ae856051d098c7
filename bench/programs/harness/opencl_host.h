// The names of cuda_host.h, through OpenCL. The kernels come from the file that the C++ compiler was given.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <vector>

#define LAUNCH(kernel, blocks, threads, ...)                                                                           \
    do {                                                                                                               \
        static const cl_kernel found = created(clCreateKernel, device().program, #kernel);                             \
        launch(found, blocks, threads, __VA_ARGS__);                                                                   \
    } while (false)

using float4 = cl_float4;
using uchar4 = cl_uchar4;

struct dim3 {
    dim3(size_t x, size_t y = 1) : x(x), y(y) {}
    size_t x, y;
};

inline void require(cl_int status) {
    if (status == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL error %d\n", status);
    exit(1);
}

/// Calls one of the functions that give their status through a last argument.
template <class Create, class... Arguments> auto created(Create create, Arguments... arguments) {
    cl_int status = CL_SUCCESS;
    const auto object = create(arguments..., &status);
    require(status);
    return object;
}

struct Device {
    Device() {
        cl_platform_id platform = nullptr;
        require(clGetPlatformIDs(1, &platform, nullptr));
        cl_device_id id = nullptr;
        require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &id, nullptr));
        context = created(clCreateContext, nullptr, 1, &id, nullptr, nullptr);
        queue = created(clCreateCommandQueue, context, id, 0);
        const char* source = "#include \"" __BASE_FILE__ "\"";
        program = created(clCreateProgramWithSource, context, 1, &source, nullptr);
        const cl_int status = clBuildProgram(program, 1, &id, "", nullptr, nullptr);
        if (status != CL_SUCCESS) {
            std::string log(1 << 16, '\0');
            clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
            fputs(log.c_str(), stderr);
        }
        require(status);
    }

    cl_context context;
    cl_command_queue queue;
    cl_program program;
};

inline const Device& device() {
    static const Device only;
    return only;
}

inline void finish() { require(clFinish(device().queue)); }

class Memory {
public:
    explicit Memory(cl_mem handle) : handle(handle) {}
    Memory(const Memory&) = delete;
    ~Memory() { clReleaseMemObject(handle); }

    const cl_mem handle;
};

template <class T> void setArgument(cl_kernel kernel, cl_uint index, const T& value) {
    if constexpr (std::is_base_of_v<Memory, T>) setArgument(kernel, index, value.handle);
    else require(clSetKernelArg(kernel, index, sizeof value, &value));
}

template <class... Arguments> void launch(cl_kernel kernel, dim3 blocks, dim3 threads, const Arguments&... arguments) {
    cl_uint index = 0;
    (setArgument(kernel, index++, arguments), ...);
    const size_t all[] = {blocks.x * threads.x, blocks.y * threads.y};
    const size_t group[] = {threads.x, threads.y};
    const cl_uint dimensions = all[1] > 1 ? 2 : 1;
    require(clEnqueueNDRangeKernel(device().queue, kernel, dimensions, nullptr, all, group, 0, nullptr, nullptr));
}

template <class T> class Buffer : public Memory {
public:
    explicit Buffer(size_t count)
        : Memory(created(clCreateBuffer, device().context, CL_MEM_READ_WRITE, count * sizeof(T), nullptr)),
          count_(count) {
        write(std::vector<T>(count).data());
    }

    void write(const T* values) {
        require(clEnqueueWriteBuffer(device().queue, handle, CL_TRUE, 0, bytes(), values, 0, nullptr, nullptr));
    }
    std::vector<T> read() const {
        std::vector<T> values(count_);
        require(clEnqueueReadBuffer(device().queue, handle, CL_TRUE, 0, bytes(), values.data(), 0, nullptr, nullptr));
        return values;
    }

private:
    size_t bytes() const { return count_ * sizeof(T); }

    size_t count_;
};

inline cl_mem floatImage(std::vector<float>& texels, size_t side, int dimensions) {
    const cl_image_format format = {CL_R, CL_FLOAT};
    cl_image_desc shape = {};
    shape.image_type = dimensions == 3 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = side;
    shape.image_height = side;
    shape.image_depth = dimensions == 3 ? side : 1;
    return created(clCreateImage, device().context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format, &shape,
                   texels.data());
}

class LinearTexture : Memory {
public:
    LinearTexture(std::vector<float> texels, size_t side, int dimensions)
        : Memory(floatImage(texels, side, dimensions)) {}

    cl_mem texture() const { return handle; }
};

class Canvas : Memory {
public:
    Canvas(std::vector<float> texels, size_t side) : Memory(floatImage(texels, side, 2)), side_(side) {}

    cl_mem texture() const { return handle; }
    cl_mem target() const { return handle; }
    std::vector<float> read() const {
        std::vector<float> texels(side_ * side_);
        const size_t origin[] = {0, 0, 0};
        const size_t region[] = {side_, side_, 1};
        require(clEnqueueReadImage(device().queue, handle, CL_TRUE, origin, region, 0, 0, texels.data(), 0, nullptr,
                                   nullptr));
        return texels;
    }

private:
    size_t side_;
};
