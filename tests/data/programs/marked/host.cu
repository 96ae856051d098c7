// The host's own mistakes end the run before they can spoil it.
int main(int count, char**) {
    int* numbers = new int[4]();
    printf("%d\n", numbers[3 + count]); // finds: out-of-bounds
    float* values = (float*)malloc(1000);
    for (int i = 0; i < 1000 * count; ++i) values[i] = i; // finds: out-of-bounds
    printf("%g\n", values[count]);
}
