#include "compiler/front/type_facts.hpp"

#include <bit>
#include <llvm/Support/Regex.h>

namespace texelscope::compiler {

using namespace clang;

bool hasTagCalled(QualType type, llvm::StringRef name) {
    const TagDecl* const tag = type->getAsTagDecl();
    return tag != nullptr && tag->getName() == name;
}

texelscope_rt::TypeFacts factsOf(const ASTContext& tree, QualType given) {
    using enum texelscope_rt::NumberKind;
    static const llvm::Regex vectorName("^(u?(char|short|int|long|longlong)|float|double)[1-4](_16a|_32a)?$");
    QualType type = tree.getBaseElementType(given);
    if (type->isIncompleteType() || !type->isConstantSizeType()) return {};
    const std::int64_t size = tree.getTypeSizeInChars(type).getQuantity();
    const auto bytes = static_cast<unsigned short>(size <= 0xFFFF ? size : 0);
    if (hasTagCalled(type, "__half") || hasTagCalled(type, "__half2")) return {Float, 2, bytes};
    if (const RecordDecl* record = type->getAsRecordDecl();
        record != nullptr && !record->field_empty() && vectorName.match(record->getName()))
        type = record->field_begin()->getType();
    if (!type->isArithmeticType() || type->isEnumeralType()) return {Unknown, 0, bytes};
    return {type->isFloatingType()        ? Float
            : type->isSignedIntegerType() ? Signed
                                          : Unsigned,
            static_cast<unsigned char>(tree.getTypeSizeInChars(type).getQuantity()), bytes};
}

std::uint64_t argumentTypeOf(const ASTContext& tree, QualType type) {
    unsigned pointers = 0;
    for (; type->isPointerType(); ++pointers) type = type->getPointeeType();
    const bool hasSize = !type->isFunctionType() && !type->isVoidType();
    return std::bit_cast<std::uint64_t>(
        texelscope_rt::ArgumentType{hasSize ? factsOf(tree, type) : texelscope_rt::TypeFacts{}, pointers});
}

} // namespace texelscope::compiler
