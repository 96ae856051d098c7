#pragma once

#include "diagnose/finding_id.hpp"
#include "workspace/scenario/raw_layout.hpp"

#include <deque>
#include <functional>

namespace texelscope {

struct Workspace;
using Action = std::function<void(Workspace&)>;
using Paths = std::vector<std::filesystem::path>;

/// A question. The first answer is the default, and Escape takes the last.
struct Prompt {
    std::string title;
    std::string text;
    std::vector<std::pair<std::string, Action>> answers;
    std::shared_ptr<RawLayout> layout; ///< where set, the user fills it in before answering
};

struct FileRequest {
    std::string title;
    std::filesystem::path folder;
    std::vector<std::string> endings; ///< empty for every file
    std::string suggestedName;        ///< set for saving
    std::function<void(Workspace&, const Paths&)> chosen;
};

/// What the workspace has to say and to ask, as values. The window draws them, and a test reads them.
struct Dialogue {
    std::deque<Prompt> prompts;
    std::optional<FileRequest> fileRequest;
    std::optional<FindingId> explained;     ///< whose page is open
    std::optional<std::string> manualPlace; ///< a page of the manual to open, such as "glossary.md#texel"
    std::string status;

    void tell(std::string title, std::string message) {
        prompts.push_back({std::move(title), std::move(message), {{"OK", nullptr}}});
    }
    /// With Cancel as its last answer.
    Prompt& ask(std::string title, std::string question, decltype(Prompt::answers) answers) {
        answers.emplace_back("Cancel", nullptr);
        return prompts.emplace_back(Prompt{std::move(title), std::move(question), std::move(answers)});
    }
};

} // namespace texelscope
