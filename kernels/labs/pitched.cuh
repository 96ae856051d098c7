#pragma once

#include "session.cuh"

#include <cstring>

// A matrix is copied into cudaMallocPitch memory, and a kernel reads every element back.
namespace lab {

template <class T>
__global__ void readMatrix(const void* base, std::size_t pitch, int width, Pitched::Indexing indexing, T* out) {
    const int i = blockIdx.x, j = threadIdx.x;
    switch (indexing) {
    case Pitched::Indexing::DoubleSubscript: out[i * width + j] = static_cast<const T* const*>(base)[i][j]; break;
    case Pitched::Indexing::Width: out[i * width + j] = static_cast<const T*>(base)[i * width + j]; break;
    case Pitched::Indexing::Pitch:
        out[i * width + j] = reinterpret_cast<const T*>(static_cast<const char*>(base) + i * pitch)[j];
        break;
    }
}

inline void setElement(float& element, double value) { element = static_cast<float>(value); }
inline void setElement(double& element, double value) { element = value; }
inline void setElement(double2& element, double value) { element = make_double2(value, -value); }
inline void appendElement(std::vector<double>& values, double element) { values.push_back(element); }
inline void appendElement(std::vector<double>& values, double2 element) {
    values.insert(values.end(), {element.x, element.y});
}

template <class T> Report runPitched(const Pitched& pitched) {
    const std::size_t width = pitched.width, height = pitched.height, rowBytes = width * sizeof(T);
    std::vector<std::vector<T>> rows(height, std::vector<T>(width));
    // With row pointers, the real program copies its array of pointers and whatever lies behind it. Here that is zeros.
    std::vector<char> source(height * (rowBytes + sizeof(T*)));
    for (std::size_t i = 0; i < height; ++i) {
        for (std::size_t j = 0; j < width; ++j)
            setElement(rows[i][j], Pitched::valueOf(static_cast<int>(i), static_cast<int>(j)));
        const T* row = rows[i].data();
        if (pitched.rowPointers) std::memcpy(&source[i * sizeof row], &row, sizeof row);
        else std::memcpy(&source[i * rowBytes], row, rowBytes);
    }

    Session session;
    Report& report = session.report;
    void* base = nullptr;
    if (!session.check("cudaMallocPitch", cudaMallocPitch(&base, &report.pitch, rowBytes, height))) return report;
    session.later([base] { cudaFree(base); });
    session.check("cudaMemset", cudaMemset(base, 0, report.pitch * height));
    session.check("cudaMemcpy2D",
                  cudaMemcpy2D(base, report.pitch, source.data(), rowBytes, rowBytes, height, cudaMemcpyHostToDevice));

    // The round trip returns the same bytes, whether they are numbers or pointers.
    std::vector<char> back(height * rowBytes);
    session.check("cudaMemcpy2D",
                  cudaMemcpy2D(back.data(), rowBytes, base, report.pitch, rowBytes, height, cudaMemcpyDeviceToHost));
    report.roundTripMatches = std::memcmp(back.data(), source.data(), back.size()) == 0;

    T* out = session.upload(std::vector<T>(width * height));
    readMatrix<<<pitched.height, pitched.width>>>(base, report.pitch, pitched.width, pitched.indexing, out);
    if (!session.finishKernel()) return report;
    for (const T& element : session.download(out, width * height)) appendElement(report.values, element);
    return report;
}

Report run(const Pitched& pitched) {
    if (pitched.elementBytes == 4) return runPitched<float>(pitched);
    return pitched.elementBytes == 8 ? runPitched<double>(pitched) : runPitched<double2>(pitched);
}

} // namespace lab
