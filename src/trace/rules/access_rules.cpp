#include "trace/rules/fact_rules.hpp"

namespace texelscope::rules {

namespace {

using Kind = SeenMemory::Kind;

/// For an access that a GPU would not survive.
Draft illegalAccess(const Context& context, Draft draft) {
    return std::move(draft)
        .adding("The kernel fails with cudaErrorIllegalAddress, and so does every later call")
        .with({launchOf(context)})
        .stoppingWork();
}

bool isDeclared(const SeenMemory& memory) { return memory.kind == Kind::Variable || memory.kind == Kind::Registered; }

Draft overrunOf(const SeenAccess& access, const SeenMemory& memory) {
    const std::string_view name = isDeclared(memory) ? nameOfVariable(memory) : "an allocation";
    const auto element = static_cast<std::int64_t>(access.bytes);
    if (memory.rows.pitch != 0 || access.offset % element != 0 || memory.bytes % access.bytes != 0)
        return error(FindingId::OutOfBounds, "a thread {} {} {}, which has {}", verbOf(access.use),
                     distanceOutside(memory, access.offset), name, bytesText(memory.bytes));
    return error(FindingId::OutOfBounds, "a thread {} element {} of {}, which has room for {} of {} each",
                 verbOf(access.use), access.offset / element, name, memory.bytes / access.bytes,
                 bytesText(access.bytes));
}

/// How far the threads reach suggests the slip.
std::pair<std::string_view, Hint> likelySlip(const seen::Overrun& fact) {
    const std::size_t bytes = fact.memory.bytes;
    if (fact.memory.rows.pitch != 0 && std::cmp_greater(fact.furthest, bytes + bytes / 2))
        return {"A pitch counts bytes, so row y starts at (char*)base + y * pitch, and not at base[y * pitch]",
                Hint::PitchAddedToElements};
    if (fact.argumentOffset && looksLikeByteOffset(*fact.argumentOffset, fact.access.bytes, bytes))
        return {byteOffsetAdvice, Hint::ByteOffset};
    const std::size_t element = fact.access.bytes;
    if (element > 1 && bytes > element && std::cmp_equal(fact.furthest, (bytes - element + 1) * element))
        return {"The index seems to count bytes, but a typed pointer counts in elements. Drop the sizeof from it",
                Hint::ByteOffset};
    if (fact.access.bytes > 1 && std::cmp_equal(fact.furthest, bytes * fact.access.bytes))
        return {"The allocation's size seems to count elements: it wants bytes, so multiply by sizeof",
                Hint::AllocationInElements};
    return {"A GPU seldom notices, and touches whatever lies there. Check the index, and the guard that stops the "
            "threads past the end",
            Hint::None};
}

std::string texelName(const seen::Texel& texel) {
    const GeometryInfo& geometry = info(texel.geometry);
    const auto [x, y, z] = texel.index;
    std::string name = geometry.hasRows ? fmt::format("texel ({}, {})", x, y) : fmt::format("texel {}", x);
    if (geometry.hasSlices)
        name += fmt::format(" of {} {}", geometry.cube ? "face" : geometry.layered ? "layer" : "slice", z);
    return texel.level ? fmt::format("{} of level {}", name, *texel.level) : name;
}

/// A handle that is 0 or unbound may be so because a call failed.
Draft withoutTexture(const Context& context, const std::string& message, const Remarks& related = {}) {
    return error(FindingId::HandleNull, "{}", message).with(related).with({launchOf(context)}).asPossibleEffect();
}

} // namespace

Ruling rule(const seen::Overrun& fact, const Context& context) {
    const SeenAccess& access = fact.access;
    const SeenMemory& memory = fact.memory;
    if (isDeclared(memory))
        return overrunOf(access, memory)
            .with({declarationOf(memory)})
            .stoppingWork(access.use == Use::Write || access.use == Use::Atomic);
    if (memory.kind == Kind::KernelHeap)
        return illegalAccess(context, overrunOf(access, memory).with({originOf(memory)}));
    const auto [slip, hint] = likelySlip(fact);
    return overrunOf(access, memory)
        .adding(slip)
        .with(hint)
        .with({originOf(memory), launchOf(context)})
        .asPossibleEffect(access.use == Use::Fetch)
        .stoppingWork(!context.observation.status.empty());
}

Ruling rule(const seen::WildAccess& fact, const Context& context) {
    const FindingId id = FindingId::OutOfBounds;
    const std::string_view verb = verbOf(fact.use);
    using enum seen::WildAccess::Pointer;
    if (fact.pointer == Other)
        return illegalAccess(context, error(id,
                                            "a thread {} at an address far from any memory. Look for a negative or "
                                            "huge index, or for data that is used as a pointer",
                                            verb));
    Draft draft = fact.pointer == Null ? error(id, "a thread {} through a null pointer", verb)
                                       : error(id, "a thread {} through a pointer that was never given a value", verb);
    return illegalAccess(context, std::move(draft).adding("Check that cudaMalloc set the pointer that the kernel gets"))
        .asPossibleEffect();
}

Ruling rule(const seen::HostMemoryAccess& fact, const Context& context) {
    const std::string_view advice = fact.isGlobalVariable
                                        ? "Copy the data, and whatever it points to, into memory from cudaMalloc, or "
                                          "declare the global variable __device__"
                                        : "Copy the data, and whatever it points to, into memory from cudaMalloc";
    return illegalAccess(context, error(FindingId::HostPointerOnDevice,
                                        "a thread {} the host's memory, which a kernel cannot reach", verbOf(fact.use))
                                      .adding(advice)
                                      .with({{fact.allocatedAt, "the host allocates that memory here"}}));
}

Ruling rule(const seen::RowsAsPointers& fact, const Context& context) {
    const std::string element = fact.memory.rows.pitch != 0
                                    ? fmt::format("((T*)((char*){} + i * pitch))[j]", fact.parameter)
                                    : fmt::format("{}[i * width + j]", fact.parameter);
    Draft draft =
        error(FindingId::PointerTypeMismatch,
              "in a kernel, {0}[i][j] reads a pointer to row i out of the memory, but {1} holds only the rows' values. "
              "Declare {0} as a plain T*, where T is the element's type, and write {2}",
              fact.parameter, fact.memory.rows.pitch != 0 ? "pitched memory" : "this block", element);
    return illegalAccess(context, std::move(draft).with({originOf(fact.memory)}));
}

Ruling rule(const seen::ArrayHandleAccess& fact, const Context& context) {
    return illegalAccess(context, error(FindingId::PointerTypeMismatch,
                                        "a thread {} through a cudaArray_t, which is a handle and not the address of "
                                        "the texels. A kernel reaches an array only through a texture or a surface",
                                        verbOf(fact.use))
                                      .with({originOf(fact.array)}));
}

Ruling rule(const seen::FreedAccess& fact, const Context& context) {
    if (fact.memory.kind == Kind::KernelHeap)
        return illegalAccess(context,
                             error(FindingId::MemoryFreed, "a thread {} memory that has been freed", verbOf(fact.use))
                                 .with({originOf(fact.memory)}));
    return error(FindingId::MemoryFreed,
                 "a thread {} memory that has been freed. On a GPU that may work, fail, or touch another block",
                 verbOf(fact.use))
        .with({freeingOf(fact.memory), launchOf(context)});
}

/// Indexing by the width ends where packed rows would. A kernel that only overhangs each row goes further.
Ruling rule(const seen::PaddingAccess& fact, const Context& /*context*/) {
    const PitchedRows& rows = fact.memory.rows;
    if (fact.use != Use::Fetch && fact.recordBytes != 0)
        return warning(FindingId::PitchIgnored,
                       "a thread {} the padding after a row, as when rows are found by pitch / sizeof(element). These "
                       "elements have {}, which does not divide the pitch, {}, so each row starts earlier than the "
                       "last. Row i starts at (char*)base + i * pitch",
                       verbOf(fact.use), bytesText(fact.recordBytes), rows.pitch)
            .with(Hint::PitchOverRecord)
            .with({originOf(fact.memory)});
    if (fact.use != Use::Fetch && fact.staysWithinPackedRows())
        return warning(FindingId::PitchIgnored,
                       "a thread {} the padding after a row, as when pitched memory is indexed by its width. A row "
                       "holds {}, but row i starts at (char*)base + i * {}, the pitch",
                       verbOf(fact.use), bytesText(rows.rowBytes), rows.pitch)
            .with({originOf(fact.memory)});
    if (fact.use == Use::Write || !fact.isUnfilled) return std::nullopt;
    return warning(FindingId::PaddingRead,
                   "a thread {} past the end of a row, in padding that nothing has filled. It is 0 here, and holds "
                   "leftovers on a GPU. Keep x below the width",
                   verbOf(fact.use))
        .with({originOf(fact.memory)})
        .asPossibleEffect();
}

Ruling rule(const seen::UnfilledRead& fact, const Context& /*context*/) {
    const std::string what = fact.texel ? texelName(*fact.texel)
                                        : fmt::format("byte {} of {}", fact.access.offset,
                                                      fact.memory.kind == Kind::Array ? "an array" : "a block");
    const HostSource& copy = fact.lastCopy;
    return warning(FindingId::MemoryUnfilled,
                   "a thread {} {}, which nothing has filled. It is 0 here, and holds leftovers on a GPU",
                   verbOf(fact.access.use), what)
        .with(fact.access.use == Use::Atomic && copy.place.empty() ? Hint::NeedsClearing : Hint::None)
        .adding(copy.place.empty() ? "Copy data there or clear it first" : "Check the copy's size and position")
        .with({originOf(fact.memory),
               {copy.place, fmt::format("the last copy into it is here, and moves {}", bytesText(copy.bytes))}})
        .asPossibleEffect();
}

Ruling rule(const seen::ConstantWritten& fact, const Context& /*context*/) {
    return error(FindingId::CompileError,
                 "a thread writes {}, but only the host can set a __constant__ variable, with cudaMemcpyToSymbol",
                 fact.variable.name)
        .with({declarationOf(fact.variable)});
}

Ruling rule(const seen::UnsetConstantRead& fact, const Context& /*context*/) {
    return warning(FindingId::MemoryUnfilled,
                   "a thread reads {}, which is still all zeros: nothing has set it. Call cudaMemcpyToSymbol before "
                   "the launch",
                   fact.variable.name)
        .with({declarationOf(fact.variable)})
        .asPossibleEffect();
}

Ruling rule(const seen::MisalignedAccess& fact, const Context& /*context*/) {
    return error(FindingId::AccessMisaligned,
                 "a thread uses a value that must lie at a multiple of {1} bytes, and its address is {0} past one. A "
                 "GPU needs "
                 "each value aligned, so the kernel fails with cudaErrorMisalignedAddress. Check the cast, and that a "
                 "pitch is "
                 "added in bytes",
                 bytesText(fact.bytesPast), fact.alignment)
        .stoppingWork();
}

Ruling rule(const seen::SharedOverrun& fact, const Context& context) {
    const std::string_view verb = verbOf(fact.access.use == Use::Read ? Use::Read : Use::Write);
    const std::int64_t offset = fact.access.offset;
    if (fact.memory.kind == Kind::DynamicShared)
        return error(FindingId::SharedOutOfBounds,
                     "a thread {} byte {} of the dynamic shared memory, and the launch asks for {}. Its third argument "
                     "gives that size, in bytes",
                     verb, offset, bytesText(fact.memory.bytes))
            .with(Hint::DynamicSharedTooSmall)
            .with({launchOf(context)});
    const auto element = static_cast<std::int64_t>(fact.elementBytes);
    return error(FindingId::SharedOutOfBounds,
                 "a thread {} element {} of the shared {}, which has elements 0 to {}. A GPU reports nothing, and uses "
                 "whatever lies there",
                 verb, offset < 0 ? (offset + 1) / element - 1 : offset / element, fact.memory.name,
                 fact.memory.bytes / fact.elementBytes - 1)
        .adding(fact.access.use == Use::Read
                    ? fmt::format("Read it only where the index is inside, as in k < {} ? {}[k] : 0, or make the array "
                                  "larger and fill all of it",
                                  fact.memory.bytes / fact.elementBytes, fact.memory.name)
                    : "Stop the threads whose index is outside, or make the array larger")
        .with({originOf(fact.memory)});
}

Ruling rule(const seen::UnwrittenSharedRead& fact, const Context& /*context*/) {
    return warning(
               FindingId::SharedUnwritten,
               "a thread reads an element of {} that no thread of its block has written. Shared memory does not start "
               "cleared: it is 0 here, and holds leftovers on a GPU. That is harmless only if the value is never used",
               nameOfVariable(fact.memory))
        .with({originOf(fact.memory)});
}

Ruling rule(const seen::BadHandle& fact, const Context& context) {
    const std::string_view kind = fact.wantsSurface ? "surface" : "texture";
    using enum seen::BadHandle::Reason;
    switch (fact.reason) {
    case Zero:
        return withoutTexture(
            context, fmt::format("the {} object is 0, so {}, and no call fails. Check that its creation succeeded, and "
                                 "that this is the variable that it set",
                                 kind, fact.wantsSurface ? "the result is undefined" : "every fetch returns 0"));
    case Unset:
        return withoutTexture(
            context, fmt::format("the {} object was never given a value, so the result is undefined, and no call "
                                 "fails. Check that its creation succeeded, and that this is the variable that it set",
                                 kind));
    case NeverBound:
        return withoutTexture(context, fmt::format("the {} reference is not bound, so it reads 0", kind),
                              {{fact.madeAt, "it is declared here"}});
    case Unbound:
        return withoutTexture(context, fmt::format("the {} reference is no longer bound, so it reads 0", kind),
                              {{fact.endedAt, "it is unbound here"}});
    case OtherKind:
        return error(FindingId::HandleNull,
                     "a {} function is given a {} object. The two have one type, so the compiler cannot tell", kind,
                     fact.wantsSurface ? "texture" : "surface")
            .with({{fact.madeAt, "it is made here"}, launchOf(context)})
            .stoppingWork();
    case Destroyed:
        return error(FindingId::HandleDestroyed,
                     "this object was destroyed before the launch. On a GPU its handle may still work, give zeros, or "
                     "name another texture. Destroy it only after the last kernel that uses it")
            .adding(
                fact.endedAt.lines.size() > 1
                    ? "If a destructor destroys it, that ran for a temporary or for a copy of its owner, as passing "
                      "one by value makes. Keep the owner in a variable, pass it by reference, and delete its copy "
                      "constructor"
                    : "")
            .with({{fact.endedAt, "it is destroyed here"}, {fact.madeAt, "it is made here"}, launchOf(context)});
    case OverHost:
        return error(FindingId::HostPointerOnDevice,
                     "the texture lies over the host's memory, so the kernel fails with cudaErrorIllegalAddress. Copy "
                     "the data into memory from cudaMalloc")
            .with({{fact.madeAt, "the texture is made here"}})
            .stoppingWork();
    case MemoryFreed: break;
    }
    return error(
               FindingId::MemoryFreed,
               "the memory behind this object has been freed. A texture holds no copy of its data, so on a GPU it "
               "reads whatever is there now; here it reads 0. Free the memory only after the last kernel that uses it")
        .with({{fact.endedAt, "it is freed here"}, {fact.madeAt, "the object is made here"}, launchOf(context)});
}

Ruling rule(const seen::SurfaceAccessFault& fact, const Context& /*context*/) {
    const std::string place = fmt::to_string(fmt::join(fact.place, ", "));
    const std::string_view status = statusAfter(fact.fault);
    Draft draft =
        fact.fault == SurfaceFault::Misaligned
            ? error(FindingId::SurfaceMisaligned,
                    "the access at ({}) is not aligned to its type, so the kernel fails with {}", place, status)
            : error(FindingId::SurfaceTrap,
                    "the access at ({}) lies outside the array in trap mode, so the kernel fails with {}", place,
                    status);
    return std::move(draft).adding("A surface takes x in bytes").stoppingWork();
}

Ruling rule(const seen::DoubleIntoSurface& fact, const Context& /*context*/) {
    return error(FindingId::SurfaceValueUnconverted,
                 "the value is a double, but the array holds {}. A surface converts nothing, so it would write 8 "
                 "bytes. Cast the value; a constant such as 0.5 with no f makes it a double",
                 describe(fact.texel))
        .stoppingWork();
}

} // namespace texelscope::rules
