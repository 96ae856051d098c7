#include "formats/pages/handout_page.hpp"

#include "formats/pages/glossary.hpp"

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <fmt/format.h>

namespace texelscope {

namespace {

constexpr std::string_view handoutStyle = R"(
body { font: 18px/1.5 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; color: #1c2128; background: #fff; }
section { border-top: 1px solid #d0d7de; margin-top: 2rem; }
h2 { font-size: 1.1rem; color: #57606a; }
p { white-space: pre-wrap; overflow-wrap: anywhere; }
pre { background: #f3f5f8; padding: .8rem; border-radius: 6px; overflow-x: auto; font-size: .85rem; }
img { max-width: 100%; border: 1px solid #d0d7de; border-radius: 6px; break-inside: avoid; }
a { color: inherit; text-decoration: underline dotted #0b62c4; }
details { background: #eef6ef; padding: .5rem .8rem; border-radius: 6px; margin: .8rem 0; }
summary { cursor: pointer; font-weight: 600; }
dt, .task { font-weight: 600; }
dd { margin: 0 0 .8rem; }
footer { color: #57606a; font-size: .85rem; margin-top: 2rem; }
)";

std::string asHtmlText(std::string_view text) {
    std::string html;
    for (const char letter : text) {
        if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) html += fmt::format("&#{:d};", letter);
        else html += letter;
    }
    return html;
}

std::string asBase64(std::string_view bytes) {
    namespace iterators = boost::archive::iterators;
    using Letters = iterators::base64_from_binary<iterators::transform_width<std::string_view::const_iterator, 6, 8>>;
    return std::string(Letters(bytes.begin()), Letters(bytes.end())).append((3 - bytes.size() % 3) % 3, '=');
}

std::string imageHtml(std::string_view png, std::string_view description) {
    return png.empty() ? ""
                       : fmt::format("<img alt=\"{}\" src=\"data:image/png;base64,{}\">\n", description, asBase64(png));
}

std::string codeHtml(std::string_view code) {
    return code.empty() ? "" : fmt::format("<pre><code>{}</code></pre>\n", asHtmlText(code));
}

std::string foldedHtml(std::string_view summary, std::string_view html) {
    return html.empty() ? "" : fmt::format("<details><summary>{}</summary>\n{}</details>\n", summary, html);
}

std::string_view anchorIn(std::string_view target) { return target.substr(target.find('#') + 1); }

std::string paragraphHtml(std::string_view text, std::set<std::string>& terms, bool isTask = false) {
    std::string html;
    for (const TextSpan& span : withTermsLinked(text, terms))
        html += span.target.empty()
                    ? asHtmlText(span.text)
                    : fmt::format("<a href=\"#{}\">{}</a>", anchorIn(span.target), asHtmlText(span.text));
    return text.empty() ? "" : fmt::format("<p{}>{}</p>\n", isTask ? " class=\"task\"" : "", html);
}

std::string stepHtml(const LessonStep& step, const HandoutStep& shown, std::set<std::string>& terms) {
    std::string html =
        paragraphHtml(step.text, terms) + codeHtml(shown.code) + imageHtml(shown.picture, "What this step shows");
    html += paragraphHtml(step.question, terms, true);
    html += foldedHtml("Answer", paragraphHtml(step.answer, terms) + imageHtml(shown.answerPicture, "The result"));
    html += paragraphHtml(step.goal.empty() ? "" : "Goal: " + step.goal, terms, true);
    return html +
           foldedHtml("Solution", codeHtml(shown.solution) + imageHtml(shown.solvedPicture, "The solution's result"));
}

} // namespace

std::string handoutPage(const Lesson& lesson, std::span<const HandoutStep> shown) {
    std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
)",
                                   asHtmlText(lesson.title), handoutStyle);
    std::set<std::string> used;
    for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
        std::set<std::string> terms;
        html += fmt::format("<section>\n<h2>Step {}</h2>\n{}</section>\n", i + 1,
                            stepHtml(lesson.steps[i], shown[i], terms));
        used.merge(terms);
    }
    std::string entries;
    for (const GlossaryEntry& entry : glossary()) {
        if (used.contains(entry.target))
            entries += fmt::format("<dt id=\"{}\">{}</dt><dd>{}</dd>\n", anchorIn(entry.target),
                                   asHtmlText(entry.heading), asHtmlText(entry.meaning));
    }
    if (!entries.empty()) html += fmt::format("<section>\n<h2>Glossary</h2>\n<dl>\n{}</dl>\n</section>\n", entries);
    return html + "<footer>Made with Texelscope. The pictures come from its CPU model of the GPU.</footer>\n</html>\n";
}

} // namespace texelscope
