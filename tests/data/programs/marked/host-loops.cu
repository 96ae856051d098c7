// A loop's checks remember what they have passed, and must still see what changes in its course.
__global__ void fill(int* all) { all[threadIdx.x] = 1; }

void release(int* block) { delete[] block; }

int main(int one, char**) {
    long sum = 0;
    int* numbers = new int[1000]();
    for (int i = 0; i <= 1000 * one; ++i) sum += numbers[i]; // finds: out-of-bounds
    for (int i = 999; i >= -one; --i) sum += numbers[i];     // finds: out-of-bounds
    for (int i = 0; i < 1000; ++i) {
        sum += numbers[i]; // finds: memory-freed
        if (i == 500 * one) release(numbers);
    }

    int* rows[] = {new int[64](), new int[8]()};
    for (int row = 0; row <= one; ++row) {
        for (int i = 0; i < 9; ++i) sum += rows[row][i]; // finds: out-of-bounds
    }

    int* managed;
    cudaMallocManaged(&managed, 64 * sizeof(int));
    cudaMemset(managed, 0, 64 * sizeof(int));
    cudaDeviceSynchronize();
    for (int i = 0; i < 64; ++i) {
        sum += managed[i]; // finds: missing-wait
        if (i == 30 * one) fill<<<1, 64>>>(managed);
    }
    cudaDeviceSynchronize();

    int *unfilled, *copy = new int[64];
    cudaMalloc(&unfilled, 64 * sizeof(int));
    cudaMemcpy(copy, unfilled, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < 64 * one; ++i) {
        copy[i] = 0;
        sum += copy[0];
    }

    char* const text = (char*)copy;
    cudaMemcpy(copy, unfilled, 64 * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < 64 * one; ++i) {
        strcpy(text, "abc");
        sum += text[0];
    }

    static int* sorted = new int[64]();
    const int* const watched = sorted;
    for (int i = 0; i < 64; ++i) {
        sum += watched[i]; // finds: memory-freed
        if (i == 7 * one) qsort(copy, 2, sizeof(int), [](const void*, const void*) { return release(sorted), 0; });
    }
    printf("%ld\n", sum);
}
