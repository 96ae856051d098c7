// A plain build of a random program prints what its threads held. A replay must show the same bits.

#include "base/text.hpp"
#include "support/debugging.hpp"

#include <random>
#include <sstream>

namespace texelscope::test {
namespace {

constexpr std::size_t kernelsInProgram = 6;
constexpr std::size_t threadsInLaunch = std::size_t{3} * 64;
constexpr std::size_t mostKeptValues = 40;

constexpr std::string_view programStart = R"(constexpr int threads = 3 * 64, most = 40;
#define KEEP(x) if (n < most) kept[id * most + n++] = make_uint2(__LINE__, __float_as_uint(x))
struct Pair { float x; double y; };
__device__ int tickets;
__device__ float mixed(float a, float b, float c) { return a * b + c; }
__device__ __noinline__ void scale(float& value, float by) { value = value * by - 1.1f; }
__device__ void shift(Pair* pair, float by) { pair->x += by * by; }
template <class Kernel> void show(Kernel kernel, cudaTextureObject_t table, float* raced) {
    uint2* kept;
    cudaMallocManaged(&kept, threads * most * sizeof(uint2));
    cudaMemset(kept, 0, threads * most * sizeof(uint2));
    kernel<<<3, 64>>>(kept, table, raced);
    cudaDeviceSynchronize();
    for (int i = 0; i < threads * most; ++i) printf("%u %u\n", kept[i].x, kept[i].y);
}
)";

constexpr std::string_view mainStart = R"(int main() {
    float texels[16], *raced;
    for (int i = 0; i < 16; ++i) texels[i] = 0.37f * i * i - 9;
    cudaMalloc(&raced, sizeof texels);
    cudaMemcpy(raced, texels, sizeof texels, cudaMemcpyHostToDevice);
    cudaResourceDesc resource{};
    const cudaChannelFormatDesc channel = cudaCreateChannelDesc<float>();
    cudaMallocArray(&resource.res.array.array, &channel, 16, 1);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, sizeof texels, sizeof texels, 1, cudaMemcpyHostToDevice);
    cudaTextureDesc settings{};
    settings.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t table;
    cudaCreateTextureObject(&table, &resource, &settings, nullptr);
)";

class RandomProgram {
public:
    explicit RandomProgram(std::size_t seed) : random_(seed) {
        for (std::size_t kernel = 0; kernel < kernelsInProgram; ++kernel) addKernel(kernel);
        source += mainStart;
        for (std::size_t kernel = 0; kernel < kernelsInProgram; ++kernel) add("show(kernel{}, table, raced);", kernel);
        add("}}");
    }

    std::size_t below(std::size_t count) { return random_() % count; }

    std::string source{programStart};
    std::map<std::uint32_t, std::string> keptAtLine;

private:
    template <class... Values> void add(fmt::format_string<Values...> form, Values&&... values) {
        source += fmt::format(form, std::forward<Values>(values)...) + "\n";
    }

    std::string number() { return numbers_[below(numbers_.size())]; }
    std::string operand() { return below(4) == 0 ? fmt::format("{}.37f", below(5)) : number(); }

    std::string expression() {
        const std::array with{operand(), operand(), operand(), operand()};
        constexpr auto forms =
            std::to_array<std::string_view>({"{} * {}", "{} * {} + {}", "{} + {}", "{} * {} - {} * {}", "{} - {} * {}",
                                             "{} / {}", "-({} * {})", "sqrtf(fabsf({}))", "mixed({}, {}, {})",
                                             "tex2D<float>(table, {}, 0.5f)", "{} < {} ? {} : {}", "{} * 0.1 + {}"});
        return fmt::format(fmt::runtime(forms[below(forms.size())]), with[0], with[1], with[2], with[3]);
    }

    void declare(const std::string& value) {
        numbers_.push_back(fmt::format("v{}", ++names_));
        add("float {} = {};", numbers_.back(), value);
    }

    void keep(const std::string& path) {
        keptAtLine[static_cast<std::uint32_t>(std::ranges::count(source, '\n') + 1)] = path;
        add("KEEP({});", path);
    }

    void addBlock(int depth) {
        const std::size_t outside = numbers_.size();
        for (std::size_t left = depth == 0 ? 24 : 2 + below(4); left > 0; --left) addStatement(depth);
        keep(numbers_.back());
        numbers_.resize(outside);
        add("}}");
    }

    /// All threads must come to these.
    void addExchange() {
        switch (below(4)) {
        case 0: declare(fmt::format("__shfl_xor_sync(~0u, {}, {})", number(), 1 + below(31))); break;
        case 1: declare("atomicAdd(&tickets, 1)"); break;
        case 2:
            declare("raced[id % 16]");
            add("raced[(id + 5) % 16] = {};", number());
            break;
        default:
            add("tile[threadIdx.x] = {};\n__syncthreads();", number());
            declare(fmt::format("tile[(threadIdx.x + {}) % 64]", below(64)));
            add("__syncthreads();");
        }
    }

    void addStatement(int depth) {
        switch (below(depth < 2 ? 16 : 13)) {
        case 0: add("row[(id + {}) % 3] = {};", below(3), expression()); break;
        case 1: add("scale({}, {});", std::array{"pair.x", "row[1]", "start"}[below(3)], operand()); break;
        case 2: add("shift(&pair, {});", operand()); break;
        case 3: add("{} += {};", number(), expression()); break;
        case 4:
        case 5:
        case 6: keep(number()); break;
        case 13:
            add("if (id % {} < 2) {{", 3 + below(70));
            addBlock(depth + 1);
            break;
        case 14:
            add("for (int turn = 0; turn < id % {}; ++turn) {{", 2 + below(3));
            add("if (turn == {}) {};", below(4), below(2) == 0 ? "break" : "continue");
            keep("turn");
            addBlock(depth + 1);
            break;
        case 15:
            if (depth == 0) addExchange();
            break;
        default: declare(expression());
        }
    }

    void addKernel(std::size_t kernel) {
        add("__global__ void kernel{}(uint2* kept, cudaTextureObject_t table, float* raced) {{", kernel);
        add("__shared__ float tile[64];\nconst int id = blockIdx.x * blockDim.x + threadIdx.x;\nint n = 0;");
        add("float start = id * 0.113f - 4, row[3] = {{1.7f, start, 0.3f}};\nPair pair{{start * start, 0.7}};");
        numbers_ = {"start", "row[0]", "row[1]", "row[2]", "pair.x"};
        addBlock(0);
    }

    std::mt19937_64 random_;
    std::vector<std::string> numbers_;
    std::size_t names_ = 0;
};

/// By its line. All NaNs are one.
using KeptValue = std::pair<std::uint32_t, std::uint32_t>;

KeptValue keptValue(std::uint32_t line, double value) {
    return {line, std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(static_cast<float>(value))};
}

/// For each thread of the next launch.
std::vector<std::vector<KeptValue>> readKeptValues(std::istream& output) {
    std::vector<std::vector<KeptValue>> threads(threadsInLaunch);
    for (std::size_t i = 0; i < threadsInLaunch * mostKeptValues; ++i) {
        std::uint32_t line = 0;
        std::uint32_t bits = 0;
        output >> line >> bits;
        if (line != 0) threads[i / mostKeptValues].push_back(keptValue(line, std::bit_cast<float>(bits)));
    }
    return threads;
}

struct Sighting {
    KeptValue value;
    VariablePick pick;
};

std::vector<Sighting> sightingsIn(const ThreadRun& run, const RandomProgram& program) {
    std::vector<Sighting> seen;
    StepReader reader = run.readerAt(0);
    do {
        const ThreadState& state = reader.state();
        const auto kept = program.keptAtLine.find(run.lineOf(state).line);
        if (kept == program.keptAtLine.end()) continue;
        const auto [variable, number] = numberCalled(run, state, kept->second).value();
        seen.push_back({keptValue(kept->first, number.number()), pickAt(run, state, 0, *variable, number)});
    } while (seen.size() < mostKeptValues && reader.advance());
    return seen;
}

void expectPictureOf(const ThreadValues& picture, const Sighting& sighting,
                     const std::vector<std::vector<KeptValue>>& threads) {
    const VariablePick& pick = sighting.pick;
    for (std::size_t thread = 0; thread < threadsInLaunch; ++thread) {
        std::vector<KeptValue> visits = threads[thread];
        std::erase_if(visits, [&](const KeptValue& value) { return value.first != sighting.value.first; });
        const bool hasValue = picture.hasValue[thread] != std::byte{0};
        ASSERT_TRUE(hasValue == (pick.nth < visits.size()) || (hasValue && threads[thread].size() == mostKeptValues))
            << thread;
        if (pick.nth >= visits.size()) continue;
        const Value shown{"", pick.type, picture.values.view().subspan(thread * pick.type->bytes, pick.type->bytes)};
        ASSERT_EQ(keptValue(sighting.value.first, shown.number()), visits[pick.nth]) << pick.name << " of " << thread;
    }
}

} // namespace

TEST(RandomKernels, AReplayedThreadHasTheValuesOfTheRealRun) {
    SKIP_WITHOUT_RUNTIME();
    for (std::size_t seed = 0; seed < countFrom("TEXELSCOPE_REPLAY_SEEDS", 4); ++seed) {
        RandomProgram program(seed);
        SCOPED_TRACE(fmt::format("seed {}\n{}", seed, program.source));
        std::istringstream output(checkSource(program.source).run.value().output);
        Debugged debugged(program.source);
        for (std::uint32_t launch = 1; launch <= kernelsInProgram; ++launch) {
            const std::vector<std::vector<KeptValue>> threads = readKeptValues(output);
            for (int picked = 0; picked < 6; ++picked) {
                const std::size_t thread = program.below(threadsInLaunch);
                const std::shared_ptr<const ThreadRun> run = debugged->thread(launch, {thread, 0, 0});
                const std::vector<Sighting> seen = sightingsIn(*run, program);
                std::vector<KeptValue> values;
                std::ranges::transform(seen, std::back_inserter(values), &Sighting::value);
                ASSERT_THAT(values, Not(IsEmpty()));
                ASSERT_EQ(values, threads[thread]) << "thread " << thread << " of launch " << launch;

                const std::size_t nth = program.below(seen.size());
                expectPictureOf(debugged->variable(launch, seen[nth].pick, std::nullopt), seen[nth], threads);
                const BufferFacts* const kept = run->launch().bufferHolding(run->launch().facts.pointers.at(0).pointer);
                const History history = debugged->writersIn(launch, {kept->id, (thread * mostKeptValues + nth) * 8, 4});
                ASSERT_EQ(history.count, 1U);
                EXPECT_EQ(history.writes[0].thread, (Extent{thread, 0, 0}));
                EXPECT_EQ(history.writes[0].place.line().line, values[nth].first);
            }
        }
        EXPECT_FALSE(debugged->differs());
    }
}

} // namespace texelscope::test
