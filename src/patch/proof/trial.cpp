#include "patch/proof/trial.hpp"

namespace texelscope {

Trial::Trial(CheckOptions options, std::shared_ptr<const CompiledProgram> built)
    : options_(std::move(options)), built_(built ? std::move(built) : std::make_shared<CompiledProgram>(options_)) {
    options_.request = {.ledger = LedgerRequest()};
    options_.input = options_.input.value_or("");
    const auto start = std::chrono::steady_clock::now();
    result_ = withoutOwnPath(built_->run(options_));
    seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Trial Trial::revised(const Revision& revision) const {
    CheckOptions options = options_;
    options.build.edited = revision.texts();
    return Trial(std::move(options));
}

CheckResult Trial::replay(const LedgerRequest& request) const {
    // With masked values, a loop that waits for a result may never end.
    constexpr double spareSeconds = 10;
    constexpr double mostSlowdown = 5;
    CheckOptions options = options_;
    options.request.ledger = request;
    options.limits.seconds = std::min(options.limits.seconds, spareSeconds + mostSlowdown * seconds_);
    return withoutOwnPath(built_->record(options));
}

/// Programs print their own name, which is in another folder for each build.
CheckResult Trial::withoutOwnPath(CheckResult result) const {
    if (options_.limits.stop.stop_requested()) throw Cancelled();
    if (!result.run) return result;
    const std::string folder = built_->path().parent_path().string();
    for (std::string* text : {&result.run->output, &result.run->errors}) {
        for (std::size_t at = text->find(folder); at != std::string::npos; at = text->find(folder, at))
            text->replace(at, folder.size(), ".");
    }
    return result;
}

} // namespace texelscope
