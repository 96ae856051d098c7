#include "emulator/checks/argument_checks.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

using texelscope_rt::NumberKind;
using TypeReason = seen::WrongArgumentType::Reason;

struct DescribedArguments {
    std::map<Address, texelscope_rt::ArgumentType> types;
    std::map<Address, SeenVariable> unset;
};

/// This outlives the thread's destructors, which may launch too.
DescribedArguments& describedArguments() {
    thread_local auto* const own = new DescribedArguments;
    return *own;
}

seen::ArgumentType seenTypeOf(const texelscope_rt::ArgumentType& type) {
    return {scalarTypeOf(type.facts), type.facts.bytes, type.pointers};
}

bool isFloat(const texelscope_rt::TypeFacts& facts) { return facts.kind == NumberKind::Float; }

/// Bytes carry any type, and whole numbers of any size and sign are often mixed on purpose.
bool holdOtherNumbers(const texelscope_rt::TypeFacts& a, const texelscope_rt::TypeFacts& b) {
    if (std::min(a.scalarBytes, b.scalarBytes) < sizeof(float)) return false;
    return isFloat(a) != isFloat(b) || (isFloat(a) && a.scalarBytes != b.scalarBytes);
}

bool isMisread(const texelscope_rt::ArgumentType& given, const texelscope_rt::Parameter& parameter) {
    const texelscope_rt::ArgumentType& wanted = parameter.type;
    if (given.pointers != 0 && wanted.pointers != 0)
        return given.pointers == wanted.pointers && holdOtherNumbers(given.facts, wanted.facts);
    const std::size_t bytes = given.pointers != 0 ? sizeof(void*) : given.facts.bytes;
    if (given.facts.kind != NumberKind::Unknown && wanted.facts.kind != NumberKind::Unknown &&
        (given.pointers == 0 && isFloat(given.facts)) != (wanted.pointers == 0 && isFloat(wanted.facts)))
        return true;
    const bool areFloats = given.pointers + wanted.pointers == 0 && isFloat(given.facts) && isFloat(wanted.facts);
    return bytes != 0 &&
           (bytes < parameter.bytes || (areFloats && given.facts.scalarBytes != wanted.facts.scalarBytes));
}

/// The copy that put other numbers behind a pointer than the kernel takes them for.
std::optional<HostSource> misreadContents(const Device& device, const texelscope_rt::Parameter& parameter,
                                          const void* variable, bool isByHand) {
    if (parameter.type.pointers != 1) return std::nullopt;
    const Address pointer = *static_cast<const Address*>(variable);
    const BlockPointer block = device.memory.blockAround(pointer);
    const Upload* const upload = block && !block->isChangedSinceUpload ? block->uploadAt({pointer, 1}) : nullptr;
    if (upload == nullptr || !holdOtherNumbers(upload->type, parameter.type.facts)) return std::nullopt;
    // In <<<>>>, only a cast lets this through, and one between floats and integers moves their bits on purpose.
    const bool areFloats = isFloat(upload->type) && isFloat(parameter.type.facts);
    return isByHand || areFloats ? std::optional(upload->source) : std::nullopt;
}

} // namespace

void describeArgument(Address variable, const texelscope_rt::ArgumentType& type) {
    // Any array of void* gets here, whether a launch follows or not.
    constexpr std::size_t mostKept = 4096;
    auto& types = describedArguments().types;
    if (types.size() == mostKept) types.clear();
    types[variable] = type;
}

void describeUnsetArgument(Address variable, SeenVariable unset) {
    describedArguments().unset[variable] = std::move(unset);
}

void checkArgumentTypes(Device& device, const RegisteredKernel& kernel, void* const* variables, bool isByHand) {
    const auto unset = std::exchange(describedArguments().unset, {});
    const auto types = isByHand ? std::exchange(describedArguments().types, {}) : decltype(DescribedArguments::types)();
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const texelscope_rt::Parameter& parameter = kernel.parameters[i];
        if (parameter.isUsed == 0) continue;
        const Address variable = addressOf(variables[i]);
        if (unset.contains(variable)) device.recorder.observeInCall(seen::UnsetValue{unset.at(variable)});
        seen::WrongArgumentType fact{TypeReason::Variable, parameter.name, i + 1, seenTypeOf(parameter.type)};
        if (types.contains(variable) && isMisread(types.at(variable), parameter)) {
            fact.given = seenTypeOf(types.at(variable));
        } else if (const std::optional<HostSource> source =
                       misreadContents(device, parameter, variables[i], isByHand)) {
            fact.reason = TypeReason::Contents;
            fact.given = {source->type, source->type ? bytesOf(*source->type) : sizeof(std::int64_t), 1};
            fact.copiedAt = source->place;
        } else {
            continue;
        }
        device.recorder.observeInCall(fact);
    }
}

} // namespace texelscope::emulator
