#include "compiler/probes/source_types.hpp"

#include <bit>
#include <llvm/BinaryFormat/Dwarf.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

constexpr std::uint64_t bitsInByte = 8;

SmallVector<const DIDerivedType*> membersOf(const DIType* record) {
    SmallVector<const DIDerivedType*> members;
    for (const DINode* node : cast<DICompositeType>(record)->getElements()) {
        const auto* const member = dyn_cast<DIDerivedType>(node);
        if (member != nullptr && !member->isStaticMember() && !member->isVirtual() && !member->isArtificial() &&
            is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, member->getTag()))
            members.push_back(member);
    }
    return members;
}

/// The outermost first. One that is not known is 0.
SmallVector<std::uint64_t> lengthsOf(const DIType* array) {
    SmallVector<std::uint64_t> lengths;
    for (const DINode* node : cast<DICompositeType>(array)->getElements()) {
        const auto* const range = dyn_cast<DISubrange>(node);
        const auto* const count = range != nullptr ? dyn_cast_if_present<ConstantInt*>(range->getCount()) : nullptr;
        lengths.push_back(count != nullptr && !count->isNegative() ? count->getZExtValue() : 0);
    }
    return lengths;
}

const DIType* elementOf(const DIType* array) { return bareType(cast<DICompositeType>(array)->getBaseType()); }

bool isStandardLibrarys(const DIType* type) {
    for (const DIScope* scope = type->getScope(); scope != nullptr; scope = scope->getScope()) {
        if (isa<DINamespace>(scope) && scope->getName() == "std") return true;
    }
    return false;
}

class ScalarSearch {
public:
    explicit ScalarSearch(std::size_t most) : most_(most) {}

    void add(const DIType* type, std::uint64_t offset, const std::string& path, bool extendsPath) {
        const TypeKind kind = kindOfType(type);
        if (kind == TypeKind::Array) addElements(type, offset, path, extendsPath);
        else if (kind == TypeKind::Record) addMembers(type, offset, path, extendsPath && !isStandardLibrarys(type));
        else if (kind != TypeKind::Unknown) addOne({offset, bytesOfType(type), kind, type, path});
        else if (bytesOfType(type) == 2 * sizeof(std::uint64_t)) addHalves(offset);
    }

    std::vector<Scalar> found;

private:
    void addOne(Scalar scalar) {
        if (found.size() <= most_ && (found.empty() || scalar.offset >= found.back().offset + found.back().bytes))
            found.push_back(std::move(scalar));
    }

    /// Of an __int128.
    void addHalves(std::uint64_t offset) {
        for (const std::uint64_t first : {offset, offset + sizeof(std::uint64_t)})
            addOne({first, sizeof(std::uint64_t), TypeKind::Unsigned});
    }

    void addElements(const DIType* array, std::uint64_t offset, const std::string& path, bool extendsPath) {
        const std::uint64_t step = bytesOfType(elementOf(array));
        for (std::uint64_t i = 0; step != 0 && i < bytesOfType(array) / step && i <= most_; ++i)
            add(elementOf(array), offset + i * step, extendsPath ? path + "[" + std::to_string(i) + "]" : path,
                extendsPath);
    }

    void addMembers(const DIType* record, std::uint64_t offset, const std::string& path, bool extendsPath) {
        for (const DIDerivedType* member : membersOf(record)) {
            const std::uint64_t first = offset + member->getOffsetInBits() / bitsInByte;
            const bool isNamed = extendsPath && !member->getName().empty();
            if (!member->isBitField()) {
                add(bareType(member->getBaseType()), first, isNamed ? path + "." + member->getName().str() : path,
                    extendsPath);
                continue;
            }
            const std::uint64_t end = offset + divideCeil(member->getOffsetInBits() + member->getSizeInBits(), 8);
            for (std::uint64_t byte = first; byte < end; ++byte) addOne({byte, 1, TypeKind::Unsigned});
        }
    }

    std::size_t most_;
};

} // namespace

const DIType* bareType(const DIType* type) {
    using namespace dwarf;
    while (type != nullptr && is_contained({DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type,
                                            DW_TAG_restrict_type, DW_TAG_atomic_type, DW_TAG_template_alias},
                                           type->getTag()))
        type = cast<DIDerivedType>(type)->getBaseType();
    return type;
}

const DIType* pointeeOf(const DIType* type) {
    return kindOfType(type) == TypeKind::Pointer ? bareType(cast<DIDerivedType>(bareType(type))->getBaseType())
                                                 : nullptr;
}

bool isReference(const DIType* type) {
    return bareType(type) != nullptr &&
           is_contained({dwarf::DW_TAG_reference_type, dwarf::DW_TAG_rvalue_reference_type}, bareType(type)->getTag());
}

std::uint64_t bytesOfType(const DIType* type) {
    return bareType(type) != nullptr ? bareType(type)->getSizeInBits() / bitsInByte : 0;
}

TypeKind kindOfType(const DIType* type) {
    using namespace dwarf;
    type = bareType(type);
    if (type == nullptr) return TypeKind::Unknown;
    if (type->getTag() == DW_TAG_pointer_type || isReference(type)) return TypeKind::Pointer;
    if (type->getTag() == DW_TAG_array_type) return TypeKind::Array;
    if (type->getName() == "__half") return TypeKind::Float;
    if (const auto* const composite = dyn_cast<DICompositeType>(type)) {
        if (type->getTag() != DW_TAG_enumeration_type) return TypeKind::Record;
        return composite->getBaseType() != nullptr ? kindOfType(composite->getBaseType()) : TypeKind::Signed;
    }
    const auto* const number = dyn_cast<DIBasicType>(type);
    if (number == nullptr || !std::has_single_bit(bytesOfType(type)) || bytesOfType(type) > sizeof(std::uint64_t))
        return TypeKind::Unknown;
    switch (number->getEncoding()) {
    case DW_ATE_boolean: return TypeKind::Bool;
    case DW_ATE_float: return TypeKind::Float;
    case DW_ATE_signed:
    case DW_ATE_signed_char: return TypeKind::Signed;
    default: return TypeKind::Unsigned;
    }
}

std::vector<Scalar> scalarsOf(const DIType* type, std::size_t most) {
    ScalarSearch search(most);
    search.add(bareType(type), 0, "", true);
    return std::move(search.found);
}

texelscope_rt::TypeFacts elementFactsOf(const DIType* type) {
    using texelscope_rt::NumberKind;
    constexpr std::size_t mostComponents = 4;
    type = bareType(type);
    const TypeKind outer = kindOfType(type);
    if (outer == TypeKind::Array) return elementFactsOf(elementOf(type));
    // As in std::array.
    if (outer == TypeKind::Record && membersOf(type).size() == 1 && isStandardLibrarys(type))
        return elementFactsOf(membersOf(type)[0]->getBaseType());
    const std::vector<Scalar> parts = scalarsOf(type, mostComponents);
    const auto isLikeFirst = [&](const Scalar& part) {
        return part.kind == parts[0].kind && part.bytes == parts[0].bytes && part.kind != TypeKind::Pointer;
    };
    if (parts.empty() || parts.size() > mostComponents || !all_of(parts, isLikeFirst) ||
        parts.size() * parts[0].bytes != bytesOfType(type))
        return {};
    return {parts[0].kind == TypeKind::Float    ? NumberKind::Float
            : parts[0].kind == TypeKind::Signed ? NumberKind::Signed
                                                : NumberKind::Unsigned,
            static_cast<unsigned char>(parts[0].bytes), static_cast<unsigned short>(bytesOfType(type))};
}

std::uint64_t rowBytesOf(const DIType* type) {
    if (kindOfType(type) != TypeKind::Array) return 0;
    const SmallVector<std::uint64_t> lengths = lengthsOf(bareType(type));
    return lengths.size() > 1 ? lengths.back() * bytesOfType(elementOf(bareType(type))) : 0;
}

std::uint32_t TypeList::add(ProbedType type) {
    types_.push_back(std::move(type));
    return static_cast<std::uint32_t>(types_.size() - 1);
}

std::uint32_t TypeList::indexOf(TypeKind kind, std::uint64_t bytes) {
    const auto [entry, isNew] = numbers_.try_emplace({kind, bytes});
    if (isNew) entry->second = add({kind, bytes});
    return entry->second;
}

std::uint32_t TypeList::arrayOf(std::uint32_t element, std::uint64_t length) {
    return add({TypeKind::Array, length * types_[element].bytes, element});
}

std::uint32_t TypeList::indexOf(const DIType* type) {
    type = bareType(type);
    if (const auto found = known_.find(type); found != known_.end()) return found->second;
    ProbedType listed{.kind = kindOfType(type), .bytes = bytesOfType(type)};
    // First, since it may point to itself.
    const std::uint32_t index = known_[type] = add(listed);
    if (listed.kind == TypeKind::Pointer) {
        listed.bytes = sizeof(void*);
        listed.element = indexOf(pointeeOf(type));
    } else if (listed.kind == TypeKind::Record) {
        for (const DIDerivedType* member : membersOf(type))
            listed.members.push_back({member->getName().str(), indexOf(member->getBaseType()),
                                      member->getOffsetInBits(),
                                      static_cast<std::uint32_t>(member->isBitField() ? member->getSizeInBits() : 0)});
    } else if (listed.kind == TypeKind::Array) {
        listed.element = indexOf(elementOf(type));
        const SmallVector<std::uint64_t> lengths = lengthsOf(type);
        for (const std::uint64_t length : reverse(drop_begin(lengths, std::min<std::size_t>(lengths.size(), 1))))
            listed.element = arrayOf(listed.element, length);
    }
    types_[index] = std::move(listed);
    return index;
}

} // namespace texelscope::compiler
