#include "patch/expressions.hpp"

namespace texelscope::patching {

namespace {

enum class Binding : std::uint8_t { Loose, Sum, Product, Whole };

struct Root {
    Binding binding = Binding::Whole;
    std::size_t token = 0;
};

Root rootOf(const Piece& expression) {
    const Tokens& tokens = expression.code->tokens();
    Root root;
    for (std::size_t i = expression.first; i < expression.end; i = std::max(i, tokens.partner(i)) + 1) {
        if (tokens[i] == "<" && tokens[tokens.anglePartner(i) + 1] == "(") i = tokens.anglePartner(i) + 1;
        const bool followsValue =
            i > expression.first && (!tokens.is(i - 1, Token::Kind::Sign) || tokens.isOneOf(i - 1, {")", "]"}));
        Binding binding = Binding::Whole;
        if (tokens.isOneOf(i, {"*", "/", "%"})) binding = Binding::Product;
        if (tokens.isOneOf(i, {"+", "-"})) binding = Binding::Sum;
        if (tokens.isOneOf(i, {"?", "<", ">", "&", "|", "^", "=", "!"})) binding = Binding::Loose;
        if (followsValue && binding != Binding::Whole && binding <= root.binding) root = {binding, i};
    }
    return root;
}

std::string bracketedBelow(Binding needed, const Piece& expression) {
    return rootOf(expression).binding < needed ? "(" + expression.text() + ")" : expression.text();
}

bool isSizeof(const Piece& expression) {
    return expression[0] == "sizeof" && rootOf(expression).binding == Binding::Whole;
}

void gatherVariables(const Piece& piece, std::map<std::string, Piece>& found) {
    for (std::size_t i = 0; i < piece.size(); ++i) {
        const Piece name = piece.part(i, i + 1);
        if (!name.isName() || piece[i - 1] == "." || found.contains(name.text())) continue;
        const std::optional<Piece> definition = definitionOf(name);
        if (!definition) continue;
        found[name.text()] = *definition;
        gatherVariables(*definition, found);
    }
}

} // namespace

std::optional<Operation> lastOperation(const Piece& expression) {
    const Root root = rootOf(expression);
    if (root.binding != Binding::Sum && root.binding != Binding::Product) return std::nullopt;
    const std::size_t sign = root.token - expression.first;
    return Operation{expression.part(0, sign), expression[sign], expression.part(sign + 1, expression.size())};
}

Piece withoutParentheses(Piece expression) {
    while (expression[0] == "(" && expression.code->tokens().partner(expression.first) == expression.end - 1)
        expression = expression.part(1, expression.size() - 1);
    return expression;
}

Piece bareOperand(Piece expression) {
    const Tokens& tokens = expression.code->tokens();
    while (expression.size() > 1) {
        expression = withoutParentheses(expression);
        if (expression[0] == "&") ++expression.first;
        else if (expression[0] == "(")
            expression.first = std::min(tokens.partner(expression.first) + 1, expression.end);
        else if (expression[0].ends_with("_cast") && expression[1] == "<")
            expression.first = std::min(tokens.anglePartner(expression.first + 1) + 1, expression.end);
        else break;
    }
    constexpr std::size_t tokensInDataCall = 4;
    if (expression.squeezed().ends_with(".data()")) expression.end -= tokensInDataCall;
    return expression;
}

std::string asFactor(const Piece& expression) { return bracketedBelow(Binding::Product, expression); }
std::string asDivisor(const Piece& expression) { return bracketedBelow(Binding::Whole, expression); }
std::string asTerm(const Piece& expression) { return bracketedBelow(Binding::Sum, expression); }

bool isHalf(const Piece& expression) {
    constexpr std::array<std::string_view, 5> spellings{"0.5f", "0.5", ".5f", ".5", "0.5F"};
    return std::ranges::count(spellings, expression.squeezed()) > 0;
}

std::optional<std::string> withoutSizeof(const Piece& expression) {
    const std::optional<Operation> product = lastOperation(expression);
    if (!product || product->sign != "*") return std::nullopt;
    if (isSizeof(product->right)) return product->left.text();
    if (isSizeof(product->left)) return product->right.text();
    const std::optional<std::string> left = withoutSizeof(product->left);
    return left ? std::optional(*left + " * " + product->right.text()) : std::nullopt;
}

std::optional<Piece> definitionOf(const Piece& name) {
    const Code& code = *name.code;
    if (name.size() == 0) return std::nullopt;
    const Piece local = code.before(name.first);
    if (const std::optional<Piece> value = lastAssignment(local, name.squeezed())) return value;
    if (!name.isName()) return std::nullopt;
    for (const CallSyntax& constructed : callsIn(local, name[0])) {
        if (constructed.name[0] == name[0]) return constructed.whole;
    }
    if (local.holds(name[0]) && declaredType(local, name[0])) return std::nullopt;
    const std::optional<Piece> global = lastAssignment({&code, 0, local.first}, name[0]);
    return global && !code.functionAround(global->first) ? global : std::nullopt;
}

std::vector<Piece> withDefinitions(const Piece& expression) {
    std::vector<Piece> chain{expression};
    // Each definition lies before its use, so the chain ends.
    for (std::optional<Piece> earlier;
         chain.back().isName() && (earlier = definitionOf(chain.back())) && earlier->first < chain.back().first;)
        chain.push_back(*earlier);
    return chain;
}

std::map<std::string, Piece> variablesOf(const Piece& piece) {
    std::map<std::string, Piece> found;
    gatherVariables(piece, found);
    return found;
}

std::set<std::string> sizeNamesOf(const Piece& size) {
    const Tokens& tokens = size.code->tokens();
    std::set<std::string> names;
    for (std::size_t i = size.first; i < size.end; ++i) {
        const Piece name{size.code, i, i + 1};
        if (tokens[i] == "sizeof") i = std::max(i + 1, tokens.partner(i + 1));
        const bool isTypeOrFunction = tokens.isOneOf(i + 1, {"(", "<", ">", ":"}) || tokens[i] == "new" ||
                                      tokens[i - 1] == "new" || (tokens[i + 1] == "*" && tokens[i + 2] == ")");
        if (i != name.first || !name.isName() || isTypeOrFunction || tokens[i] == "size_t") continue;
        const std::optional<Piece> definition = definitionOf(name);
        const bool isProduct =
            definition && definition->first < i && definition->holds("*") && !definition->holds(name[0]);
        std::set<std::string> parts = isProduct ? sizeNamesOf(*definition) : std::set<std::string>();
        if (parts.empty()) names.insert(name.text());
        else names.merge(parts);
    }
    return names;
}

std::optional<std::string> elementTypeOf(const Piece& pointer) {
    Piece name = bareOperand(pointer);
    if (name.size() == 0) return std::nullopt;
    if (name.code->tokens().isOneOf(name.end - 2, {".", "->"}) && name.size() > 2) name.first = name.end - 1;
    const std::optional<Piece> type = declaredType({name.code, 0, name.first}, name[0]);
    const bool isUseful = type && (*type)[0] != "void" && (*type)[0] != "auto" && !(*type)[0].starts_with("cuda");
    return isUseful ? std::optional(type->text()) : std::nullopt;
}

std::optional<CallSyntax> allocationOf(const Piece& use) {
    std::optional<CallSyntax> last;
    for (const CallSyntax& call : callsIn({use.code, 0, use.first}, "cudaMalloc")) {
        if (call.arguments.size() >= 2 && bareOperand(call.arguments[0]).squeezed() == bareOperand(use).squeezed())
            last = call;
    }
    return last;
}

std::vector<Piece> LaunchSyntax::gridSides() const {
    const Piece grid = withDefinitions(configuration[0]).back();
    const std::optional<CallSyntax> constructed = callNamedAt(*grid.code, grid.first);
    std::vector<Piece> sides =
        constructed && constructed->whole.end == grid.end ? constructed->arguments : std::vector{grid};
    for (Piece& side : sides) side = withoutParentheses(withDefinitions(side).back());
    return sides;
}

std::optional<LaunchSyntax> launchIn(const Piece& statement) {
    constexpr std::size_t brackets = 3;
    const auto isTriple = [&](std::size_t i, std::string_view sign) {
        return statement[i] == sign && statement[i + 1] == sign && statement[i + 2] == sign;
    };
    const Tokens& tokens = statement.code->tokens();
    for (std::size_t open = 1; open < statement.size(); ++open) {
        for (std::size_t close = open + brackets; isTriple(open, "<") && close < statement.size(); ++close) {
            if (!isTriple(close, ">") || statement[close + brackets] != "(") continue;
            const std::size_t last = statement.first + open - 1;
            const std::size_t name = tokens[last] == ">" ? tokens.anglePartner(last) - 1 : last;
            const std::size_t parenthesis = statement.first + close + brackets;
            LaunchSyntax launch{{statement.code, name, name + 1},
                                listItems(statement.part(open + brackets, close)),
                                listItems({statement.code, parenthesis + 1, tokens.partner(parenthesis)})};
            if (launch.configuration.size() >= 2) return launch;
        }
    }
    return std::nullopt;
}

} // namespace texelscope::patching
