#include "compiler/front/undefined_constants.hpp"

#include <clang/AST/ASTContext.h>
#include <optional>

namespace texelscope::compiler {

using namespace clang;

namespace {

std::optional<APValue> constantValue(const ASTContext& tree, const Expr& value) {
    Expr::EvalResult result;
    if (value.isValueDependent() || !value.EvaluateAsRValue(result, tree) || result.HasSideEffects) return std::nullopt;
    return result.Val;
}

/// The device saturates at 32 bits or more, and narrower types take the low bits of that.
std::optional<llvm::APInt> saturatedCast(const ASTContext& tree, const CastExpr& conversion, bool isOnDevice) {
    const std::optional<APValue> real = constantValue(tree, *conversion.getSubExpr());
    if (!real || !real->isFloat()) return std::nullopt;
    const unsigned bits = tree.getIntWidth(conversion.getType());
    llvm::APSInt whole(isOnDevice ? std::max(bits, 32U) : bits, conversion.getType()->isUnsignedIntegerType());
    // As in passes/gpu_arithmetic.cpp.
    if (isOnDevice && real->getFloat().isNaN() &&
        (bits > 32 || tree.getTypeSize(conversion.getSubExpr()->getType()) > 32))
        return llvm::APInt::getSignMask(whole.getBitWidth()).trunc(bits);
    bool isExact = false;
    real->getFloat().convertToInteger(whole, llvm::APFloat::rmTowardZero, &isExact);
    return whole.trunc(bits);
}

std::optional<llvm::APInt> overlongShift(const ASTContext& tree, const BinaryOperator& shift) {
    const unsigned bits = tree.getIntWidth(shift.getType());
    const std::optional<APValue> count = constantValue(tree, *shift.getRHS());
    if (!count || !count->isInt() || count->getInt().ult(bits)) return std::nullopt;
    const std::optional<APValue> value = constantValue(tree, *shift.getLHS());
    if (!value || !value->isInt()) return std::nullopt;
    const bool keepsSign = shift.getOpcode() == BO_Shr && value->getInt().isNegative();
    return keepsSign ? llvm::APInt::getAllOnes(bits) : llvm::APInt::getZero(bits);
}

} // namespace

Expr* withDefinedConstant(const ASTContext& tree, Expr& value, bool isOnDevice) {
    if (value.getType().isNull() || !value.getType()->isBuiltinType() || !value.getType()->isIntegerType())
        return &value;
    std::optional<llvm::APInt> number;
    if (const auto* const conversion = dyn_cast<CastExpr>(&value);
        conversion != nullptr && conversion->getCastKind() == CK_FloatingToIntegral)
        number = saturatedCast(tree, *conversion, isOnDevice);
    if (const auto* const shift = dyn_cast<BinaryOperator>(&value); shift != nullptr && shift->isShiftOp())
        number = overlongShift(tree, *shift);
    return number ? IntegerLiteral::Create(tree, *number, value.getType(), value.getExprLoc()) : &value;
}

} // namespace texelscope::compiler
