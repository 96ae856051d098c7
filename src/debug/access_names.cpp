#include "debug/access_names.hpp"

#include "debug/buffer_names.hpp"

#include <bit>

namespace texelscope {

namespace {

/// An overrun lands in the unused addresses around its memory.
constexpr std::uint64_t reach = 1 << 20;

/// A way to index memory: `name[0]` lies at `first`.
struct View {
    std::string name;
    std::uint64_t first = 0;
    const SourceType* element = nullptr; ///< null where that is not known
    bool isSingle = false;               ///< it is no array, and takes no index
};

/// A buffer, a shared array or the threads' stacks.
struct Region {
    View own;
    const BufferFacts* buffer = nullptr;
    bool isDynamic = false; ///< shared memory, which each `extern __shared__` array names
};

View viewOfVariable(std::string name, std::uint64_t first, const SourceType* type) {
    const bool isArray = type != nullptr && type->kind == ValueKind::Array;
    return {std::move(name), first, isArray ? type->element : type, type != nullptr && !isArray};
}

bool isOnStack(const ThreadRun& run, std::uint64_t address) {
    return address - run.facts().stackFirst < run.facts().stackBytes;
}

std::optional<Region> regionOf(const ThreadRun& run, std::uint64_t address) {
    const auto isNear = [&](std::uint64_t first, std::size_t bytes) {
        return address - first + reach < bytes + 2 * reach;
    };
    if (isOnStack(run, address)) return Region{{"(local memory)", run.facts().stackFirst}};
    for (const question::Steps::SharedArray& array : run.facts().shared) {
        if (!isNear(array.address, array.bytes)) continue;
        if (array.name.empty()) return Region{.own = {"(dynamic shared memory)", array.address}, .isDynamic = true};
        return Region{viewOfVariable(array.name, array.address, run.probes().globalType(array.name, array.bytes))};
    }
    const BufferFacts* buffer = run.launch().bufferHolding(address);
    for (const BufferFacts& other : run.launch().facts.buffers) {
        if (buffer == nullptr && other.kind != MemoryKind::Variable && isNear(other.address, other.bytes))
            buffer = &other;
    }
    if (buffer == nullptr) return std::nullopt;
    const SourceType* const declared = run.probes().globalType(buffer->name, buffer->bytes);
    Region region{viewOfVariable(nameOf(*buffer), buffer->address, declared), buffer};
    if (declared == nullptr && buffer->element && buffer->element->channels == 1)
        region.own.element = &sourceTypeOf(buffer->element->type);
    return region;
}

/// The code's own type knows no sign, and takes a half for an integer. That of a copy is unknown.
bool fits(const SourceType& accessed, const SourceType& declared) {
    if (accessed.kind == ValueKind::Unknown) return true;
    if (declared.isCompound() || declared.bytes != accessed.bytes) return false;
    return (accessed.kind == ValueKind::Float) == (declared.kind == ValueKind::Float) || declared.bytes == 2;
}

/// Some bytes, by the smallest part of a view that holds them all.
struct Part {
    std::string path;
    const SourceType* type = nullptr; ///< of each, where the bytes are several elements
};

/// Each search finds nothing unless the bytes are one whole part or several whole elements, of a type that fits.
struct PartSearch {
    std::size_t bytes = 0;
    const SourceType* accessed = nullptr; ///< null where any type will do

    [[nodiscard]] std::optional<Part> in(const View& view, std::uint64_t address) const {
        if (view.element == nullptr) return std::nullopt;
        const std::uint64_t offset = address - view.first;
        if (!view.isSingle) return inElements(*view.element, view.name, static_cast<std::int64_t>(offset));
        return offset < view.element->bytes ? inType(*view.element, view.name, offset) : std::nullopt;
    }

    [[nodiscard]] std::optional<Part> inElements(const SourceType& element, const std::string& path,
                                                 std::int64_t offset) const {
        const auto size = static_cast<std::int64_t>(element.bytes);
        if (size == 0) return std::nullopt;
        const auto inside = static_cast<std::size_t>((offset % size + size) % size);
        const std::int64_t index = (offset - static_cast<std::int64_t>(inside)) / size;
        if (inside + bytes <= element.bytes) return inType(element, fmt::format("{}[{}]", path, index), inside);
        if (inside != 0 || bytes % element.bytes != 0) return std::nullopt;
        return ifItFits(
            {fmt::format("{}[{}..{}]", path, index, index + static_cast<std::int64_t>(bytes) / size - 1), &element});
    }

    [[nodiscard]] std::optional<Part> inType(const SourceType& type, const std::string& path,
                                             std::size_t offset) const {
        if (type.kind == ValueKind::Array && (bytes < type.bytes || type.element->bytes == type.bytes))
            return inElements(*type.element, path, static_cast<std::int64_t>(offset));
        for (const SourceType::Member& member : type.members) {
            const std::size_t first = member.firstBit / CHAR_BIT;
            if (member.bits != 0 || offset < first || offset + bytes > first + member.type->bytes) continue;
            // Of a union, a later member may fit.
            if (std::optional<Part> part = inType(*member.type, pathTo(path, member.name), offset - first)) return part;
        }
        return offset == 0 && bytes == type.bytes ? ifItFits({path, &type}) : std::nullopt;
    }

    [[nodiscard]] std::optional<Part> ifItFits(const Part& part) const {
        return accessed == nullptr || fits(*accessed, *part.type) ? std::optional(part) : std::nullopt;
    }
};

/// Where the source's cast is not known, one like it.
Part castPart(const View& view, std::uint64_t address, std::size_t bytes, const SourceType& accessed) {
    const auto offset = static_cast<std::int64_t>(address - view.first);
    const auto size = static_cast<std::int64_t>(bytes);
    const std::string pointer = (view.isSingle ? "&" : "") + view.name;
    if (accessed.kind == ValueKind::Unknown || !std::has_single_bit(bytes) || bytes > sizeof(double) ||
        offset % size != 0)
        return {fmt::format("((char*){})[{}..{}]", pointer, offset, offset + size - 1), &accessed};
    constexpr std::array integers{"char", "short", "int", "long long"};
    const char* const name = accessed.kind == ValueKind::Pointer ? "void*"
                             : accessed.kind != ValueKind::Float
                                 ? integers.at(static_cast<std::size_t>(std::countr_zero(bytes)))
                             : bytes == sizeof(float) ? "float"
                                                      : "double";
    return {fmt::format("(({}*){})[{}]", name, pointer, offset / size), &accessed};
}

bool isInName(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

/// Whether the text has the last name in a path such as "image.rows".
bool isNamedIn(std::string_view text, std::string_view path) {
    path = path.substr(path.find_last_of(".>") + 1);
    path = path.substr(0, path.find('['));
    for (std::size_t at = text.find(path); at != std::string_view::npos; at = text.find(path, at + 1)) {
        const std::size_t end = at + path.size();
        if ((at == 0 || !isInName(text[at - 1])) && (end == text.size() || !isInName(text[end]))) return true;
    }
    return false;
}

/// A read's column is at its array's name, and a write's at the sign after it.
std::string_view textAround(const SourceProbe& probe, bool writes) {
    const std::size_t column = std::min<std::size_t>(std::max(probe.column, 1U) - 1, probe.text.size());
    const std::string_view before = probe.text.substr(0, column);
    const std::string_view after = probe.text.substr(column);
    return writes ? before.substr(before.find_last_of(";{") + 1) : after.substr(0, after.find_first_of("[ ,;"));
}

/// Those of the innermost call come first, and then the kernel's.
std::vector<View> pointersIn(const ThreadRun& run, const ThreadState& state) {
    constexpr std::size_t largestSearched = 512;
    std::vector<View> views;
    const auto addThoseOf = [&](std::size_t frame) {
        for (const LocalVariable* local : variablesIn(run, state, frame)) {
            // After `*p++`, it no longer leads there.
            const bool hasMoved =
                state.step.probe != state.frames[frame].entry &&
                std::ranges::count(state.step.assignments, local->variable, &Assignment::variable) > 0;
            if (hasMoved || local->bytes.size() > largestSearched) continue;
            forEachScalar(local->value(), [&](const Value& value) {
                if (value.type->kind == ValueKind::Pointer && value.hasValue())
                    views.push_back({value.name, value.word(), value.type->element});
            });
        }
    };
    addThoseOf(state.frames.size() - 1);
    if (state.frames.size() > 1) addThoseOf(0);
    return views;
}

/// The compiler's code has no names, so this is the likeliest: one that the line has, that fits, and that is near.
View viewFor(const ThreadRun& run, const StepAccess& access, std::span<const View> pointers) {
    const SourceProbe& probe = run.probes()[access.probe];
    const std::optional<Region> region = regionOf(run, access.address);
    std::vector<View> views;
    std::ranges::copy_if(pointers, std::back_inserter(views), [&](const View& pointer) {
        const std::optional<Region> own = regionOf(run, pointer.first);
        return region ? own && own->own.first == region->own.first : !own && access.address - pointer.first < reach;
    });
    for (const SourceVariable* array :
         region && region->isDynamic ? run.probes().dynamicArrays() : std::vector<const SourceVariable*>()) {
        if (isNamedIn(probe.text, array->name))
            views.push_back(viewOfVariable(array->name, region->own.first, array->type));
    }
    views.push_back(region ? region->own : View{fmt::format("{:#x}", access.address), access.address});
    // An allocation has the host's name for it, which may mean something else here.
    const bool isHostsName = region && region->buffer != nullptr && region->buffer->kind != MemoryKind::Variable;
    return *std::ranges::max_element(views, {}, [&](const View& view) {
        const bool isKernels = !isHostsName || &view != &views.back();
        const bool isBefore = view.first <= access.address;
        return std::tuple(isKernels && isNamedIn(textAround(probe, access.writes()), view.name),
                          isKernels && isNamedIn(probe.text, view.name),
                          PartSearch{access.bytes, probe.accessed}.in(view, access.address).has_value(), isKernels,
                          isBefore, isBefore ? view.first : ~view.first);
    });
}

void addNumbers(std::vector<Value>& numbers, const SourceType& type, const StepAccess& access) {
    const std::span kept = std::span(access.value).first(std::min(access.bytes, access.value.size()));
    const std::size_t size = type.kind != ValueKind::Unknown ? type.bytes : kept.size();
    for (std::size_t first = 0; first < kept.size(); first += size) {
        forEachScalar({"", &type, kept.subspan(first, std::min(size, kept.size() - first))}, [&](const Value& number) {
            const bool isCut = number.bytes.empty() || (number.bits == 0 && number.type->kind != ValueKind::Unknown &&
                                                        number.bytes.size() < number.type->bytes);
            if (!isCut) numbers.push_back(number);
        });
    }
}

/// How many accesses make one struct, from the first on.
std::size_t countInStruct(std::span<const StepAccess> accesses, const View& view) {
    std::size_t count = 1;
    std::size_t bytes = accesses[0].bytes;
    for (std::size_t i = 1; view.element != nullptr && i < accesses.size(); ++i) {
        const StepAccess& next = accesses[i];
        if (next.kind != accesses[0].kind || next.address != accesses[0].address + bytes) break;
        bytes += next.bytes;
        if (bytes > view.element->bytes) break;
        const std::optional<Part> whole = PartSearch{bytes}.in(view, accesses[0].address);
        if (whole && whole->type->kind == ValueKind::Record && whole->type->bytes == bytes) count = i + 1;
    }
    return count;
}

} // namespace

std::string pointerText(const ThreadRun& run, std::uint64_t address, std::size_t elementBytes) {
    if (address == 0) return "null";
    // The compiler gives 1 for a variable that it keeps in registers.
    if (address == 1 || isOnStack(run, address)) return "&(a local variable)";
    const std::optional<Region> region = regionOf(run, address);
    if (!region) return fmt::format("{:#x}", address);
    const View& own = region->own;
    const auto offset = static_cast<std::int64_t>(address - own.first);
    const std::optional<Part> part = PartSearch{std::max<std::size_t>(elementBytes, 1)}.in(own, address);
    if (part && part->type->bytes == elementBytes) return "&" + part->path;
    if (offset == 0) return region->isDynamic ? own.name : fmt::format("&{}{}", own.name, own.isSingle ? "" : "[0]");
    const auto isLikeIt = [&](const LaunchParameter& given) {
        return given.pointer == own.first && given.elementBytes == elementBytes;
    };
    const auto size = static_cast<std::int64_t>(elementBytes);
    if (own.element == nullptr && size != 0 && offset % size == 0 &&
        std::ranges::any_of(run.launch().facts.pointers, isLikeIt))
        return fmt::format("&{}[{}]", own.name, offset / size);
    return fmt::format("{} + {} bytes", own.name, offset);
}

std::vector<NamedAccess> namedAccesses(const ThreadRun& run, std::span<const StepAccess> accesses,
                                       const ThreadState& state) {
    std::vector<NamedAccess> all;
    const std::vector<View> pointers = accesses.empty() ? std::vector<View>() : pointersIn(run, state);
    while (!accesses.empty()) {
        const StepAccess& first = accesses[0];
        const View view = viewFor(run, first, pointers);
        const std::span members = accesses.first(countInStruct(accesses, view));
        NamedAccess& named =
            all.emplace_back(NamedAccess{.kind = first.kind, .address = first.address, .writer = first.writer});
        for (const StepAccess& member : members) {
            const SourceType& accessed = *run.probes()[member.probe].accessed;
            std::optional<Part> part = PartSearch{member.bytes, &accessed}.in(view, member.address);
            if (!part) part = castPart(view, member.address, member.bytes, accessed);
            addNumbers(named.numbers, *part->type, member);
            named.place = part->path;
            named.bytes += member.bytes;
        }
        if (members.size() > 1) named.place = PartSearch{named.bytes}.in(view, named.address).value().path;
        if (const BufferFacts* const buffer = run.launch().bufferHolding(named.address))
            named.part = {buffer->id, named.address - buffer->address, named.bytes};
        accesses = accesses.subspan(members.size());
    }
    return all;
}

} // namespace texelscope
