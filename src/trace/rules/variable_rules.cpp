#include "base/text.hpp"
#include "trace/rules/fact_rules.hpp"

namespace texelscope::rules {

namespace {

std::string_view actorOf(const Context& context) { return context.observation.threads ? "a thread" : "the host"; }

Remark declarationOf(const SeenVariable& variable) {
    return {variable.declaredAt, fmt::format("{} is declared here", variable.name), Remark::Role::Origin};
}

std::string typeText(const seen::ArgumentType& type) {
    std::string text = fmt::format("a type of {}", bytesText(type.bytes));
    if (type.scalar) {
        const std::size_t count = type.bytes / bytesOf(*type.scalar);
        text = count > 1 ? fmt::format("{} x {}", count, keyOf(*type.scalar)) : std::string(keyOf(*type.scalar));
    }
    if (type.pointers == 0) return text;
    return type.pointers == 1 && type.bytes != 0 ? "a pointer to " + text : "a pointer";
}

} // namespace

Ruling rule(const seen::IndexOutside& fact, const Context& context) {
    const std::string_view name = fact.array.name.empty() ? "an array" : std::string_view(fact.array.name);
    if (fact.reason == seen::IndexOutside::Reason::Row)
        return error(FindingId::RowOverrun,
                     "{} {} {} with {} as index number {}, and that dimension has elements 0 to {}. The index leaves "
                     "its row, and lands in another with no error. Keep it inside, or make that dimension larger",
                     actorOf(context), verbOf(fact.use), name, fact.index, fact.subscript, fact.count - 1)
            .with({declarationOf(fact.array)});
    return error(FindingId::OutOfBounds,
                 "{} {} element {} of {}, which has elements 0 to {}. Nothing reports that in a real run, which uses "
                 "whatever lies there. Keep the index inside, or make the array larger",
                 actorOf(context), verbOf(fact.use), fact.index,
                 fact.reason == seen::IndexOutside::Reason::Member ? "an array in a struct" : name, fact.count - 1)
        .with({declarationOf(fact.array)});
}

Ruling rule(const seen::UnsetValue& fact, const Context& context) {
    return warning(FindingId::ValueUnset,
                   "{0} uses a value from {1} that nothing has set. Here that is a pattern, such as a NaN; "
                   "in a real run it is whatever was left there, often 0 by luck. Give {1} its first value before it "
                   "is used: "
                   "0 for a sum, each time that one starts, or the first element for a minimum or a maximum",
                   actorOf(context), fact.variable.name)
        .blaming(fact.variable.name)
        .with({declarationOf(fact.variable)});
}

Ruling rule(const seen::WrongArgumentType& fact, const Context& /*context*/) {
    const std::string parameter =
        fact.parameter.empty() ? fmt::format("parameter {}", fact.number) : "parameter " + fact.parameter;
    if (fact.reason == seen::WrongArgumentType::Reason::Variable)
        return error(FindingId::ArgumentTypeMismatch,
                     "the kernel's {} is {}, but its argument is {}. cudaLaunchKernel copies bytes and converts "
                     "nothing. Give it the address of a variable that has the parameter's own type",
                     parameter, typeText(fact.wanted), typeText(fact.given));
    return warning(FindingId::ArgumentTypeMismatch,
                   "the kernel's {} is {}, but it is given {}, going by what was copied there. Nothing converts the "
                   "values, so the kernel misreads their bytes. Use one type on the host and in the kernel",
                   parameter, typeText(fact.wanted), typeText(fact.given))
        .with({{fact.copiedAt, "the values are copied here"}});
}

} // namespace texelscope::rules
