// Moves falling particles, kept as structs, in place.
#include "../harness/portable.h"

typedef struct {
    float x, y, z;
    float vx, vy, vz;
} Particle;

#ifdef DEVICE_CODE
__global__ void advance(GLOBAL Particle* particles, int n, float dt) {
    const int i = GLOBAL_X;
    if (i >= n) return;
    Particle p = particles[i];
    p.vy -= 9.81f * dt;
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    p.z += p.vz * dt;
    if (p.y < -1) p.vy = 0.8f * fabsf(p.vy);
    particles[i] = p;
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(1 << 16, 1 << 23);
    const Input<Particle> particles(n, [](size_t i) {
        const auto part = [&](int k) { return noise(6 * i + k); };
        return Particle{part(0), part(1), part(2), part(3), part(4), part(5)};
    });
    const double seconds = rounds.time([&](int) { LAUNCH(advance, n / 256, 256, particles, n, 0.01f); });
    const std::vector<Particle> moved = particles.read();
    report(seconds, generated(n, [&](size_t i) { return moved[i].x + moved[i].y + moved[i].z; }));
}
#endif
