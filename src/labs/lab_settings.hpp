#pragma once

#include "lab.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

// A scenario's lab sections in the form that the kernels take, so that the GPU, the model and the exporter agree.

inline lab::Table labSettings(const TableLab& t) {
    return {t.rows,
            t.columns,
            t.length,
            t.equalLengths,
            t.doubles,
            static_cast<lab::Table::Method>(t.method),
            t.index == TableIndex::RunTime,
            t.memory == Memory::Host};
}

inline lab::Pitched labSettings(const PitchedLab& p) {
    return {4 << static_cast<int>(p.element), p.width, p.height, p.host == HostLayout::RowPointers,
            static_cast<lab::Pitched::Indexing>(p.indexing)};
}

inline lab::Shared labSettings(const SharedLab& s) {
    return {s.pointers != PointerType::Float,
            s.threads,
            s.arraySize,
            s.offset,
            s.guard,
            s.barrierAfterFill,
            s.barrierAfterRead,
            s.dynamicBytes};
}

} // namespace texelscope
