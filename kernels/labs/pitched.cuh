#pragma once

#include "session.cuh"

#include <algorithm>
#include <cstring>

// A matrix is copied into cudaMallocPitch memory, and a kernel reads every element back. An element is `parts` values
// of type T: one for a float, three for a uchar3, and one for each field of a record.
namespace lab {

template <class T>
__global__ void readMatrix(const void* base, std::size_t pitch, std::size_t width, int parts,
                           Pitched::Indexing indexing, T* out) {
    const std::size_t i = blockIdx.x, j = blockIdx.y * blockDim.x + threadIdx.x;
    if (j >= width) return;
    const T* row = nullptr;
    switch (indexing) {
    case Pitched::Indexing::DoubleSubscript: row = static_cast<const T* const*>(base)[i]; break;
    case Pitched::Indexing::Width: row = static_cast<const T*>(base) + i * width * parts; break;
    case Pitched::Indexing::Pitch: row = reinterpret_cast<const T*>(static_cast<const char*>(base) + i * pitch); break;
    }
    for (int part = 0; part < parts; ++part) out[(i * width + j) * parts + part] = row[j * parts + part];
}

template <class T> std::vector<T> hostMatrix(const Pitched& pitched) {
    std::vector<T> matrix;
    matrix.reserve(pitched.height * pitched.rowValues());
    for (int i = 0; i < pitched.height; ++i) {
        for (int j = 0; j < pitched.width; ++j) {
            for (int part = 0; part < pitched.parts; ++part)
                matrix.push_back(static_cast<T>(pitched.valueOf(i, j, part)));
        }
    }
    return matrix;
}

template <class T> Report runPitched(const Pitched& pitched) {
    const std::size_t height = pitched.height, rowBytes = pitched.rowBytes();
    const std::vector<T> matrix = hostMatrix<T>(pitched);
    // With row pointers, the real program copies its array of pointers and whatever lies behind it. Here that is zeros.
    std::vector<const T*> pointers(pitched.rowPointers ? height + height * rowBytes / sizeof(T*) : 0);
    for (std::size_t i = 0; pitched.rowPointers && i < height; ++i) pointers[i] = &matrix[i * pitched.rowValues()];
    const void* source = pitched.rowPointers ? static_cast<const void*>(pointers.data()) : matrix.data();

    Session session;
    Report& report = session.report;
    void* base = nullptr;
    if (!session.check("cudaMallocPitch", cudaMallocPitch(&base, &report.pitch, rowBytes, height))) return report;
    session.later([base] { cudaFree(base); });
    session.check("cudaMemset", cudaMemset(base, 0, report.pitch * height));
    session.check("cudaMemcpy2D",
                  cudaMemcpy2D(base, report.pitch, source, rowBytes, rowBytes, height, cudaMemcpyHostToDevice));

    // The round trip returns the same bytes, whether they are numbers or pointers.
    std::vector<T> back(matrix.size());
    session.check("cudaMemcpy2D",
                  cudaMemcpy2D(back.data(), rowBytes, base, report.pitch, rowBytes, height, cudaMemcpyDeviceToHost));
    report.roundTripMatches = std::memcmp(back.data(), source, height * rowBytes) == 0;

    std::fill(back.begin(), back.end(), T());
    T* out = session.upload(back);
    if (out == nullptr) return report;
    const dim3 grid(pitched.height, (pitched.width + 255) / 256);
    readMatrix<<<grid, 256>>>(base, report.pitch, pitched.width, pitched.parts, pitched.indexing, out);
    if (!session.finishKernel()) return report;
    for (const T value : session.download(out, pitched.listedRows() * pitched.rowValues()))
        report.values.push_back(value);
    return report;
}

Report run(const Pitched& pitched) {
    switch (pitched.part) {
    case Pitched::Part::Byte: return runPitched<unsigned char>(pitched);
    case Pitched::Part::Ushort: return runPitched<unsigned short>(pitched);
    case Pitched::Part::Int: return runPitched<int>(pitched);
    case Pitched::Part::Float: return runPitched<float>(pitched);
    case Pitched::Part::Double: break;
    }
    return runPitched<double>(pitched);
}

} // namespace lab
