// What CUDA answers to copies and fills whose pitches, positions and extents are at their limits, and what they move.
// Each line has a letter for each call: . success, v invalid value, p invalid pitch, ? any other. Nothing is launched.
#include <cstdio>
#include <initializer_list>

constexpr size_t room = 4096;
unsigned char host[room], result[room];
unsigned char *first, *second;
cudaArray_t volume, picture;
unsigned sum;

void note(cudaError_t status) {
    putchar(status == cudaSuccess                  ? '.'
            : status == cudaErrorInvalidValue      ? 'v'
            : status == cudaErrorInvalidPitchValue ? 'p'
                                                   : '?');
    cudaGetLastError();
}

void add(const unsigned char* bytes, size_t count) {
    for (size_t i = 0; i < count; ++i) sum = sum * 31 + bytes[i];
}

void addMemory() {
    cudaMemcpy(result, second, room, cudaMemcpyDeviceToHost);
    add(result, room);
}

cudaMemcpy3DParms wholeVolume(bool upload) {
    cudaMemcpy3DParms copy = {};
    (upload ? copy.srcPtr : copy.dstPtr) = make_cudaPitchedPtr(upload ? host : result, 32, 8, 4);
    (upload ? copy.dstArray : copy.srcArray) = volume;
    copy.extent = make_cudaExtent(8, 4, 2);
    copy.kind = cudaMemcpyDefault;
    return copy;
}

void endLine() {
    printf(" %08x\n", sum);
    sum = 0;
}

enum Route { Upload, Download, FromMemory, ToMemory };

void copy3D(Route route, cudaPitchedPtr memory, cudaPos position, cudaExtent extent) {
    cudaMemcpy3DParms copy = {};
    const bool statesSource = route == Upload || route == FromMemory;
    (statesSource ? copy.srcPtr : copy.dstPtr) = memory;
    (statesSource ? copy.srcPos : copy.dstPos) = position;
    if (route == Upload) copy.dstArray = volume;
    if (route == Download) copy.srcArray = volume;
    if (route == FromMemory) copy.dstPtr = make_cudaPitchedPtr(second, 64, 16, 8);
    if (route == ToMemory) copy.srcPtr = make_cudaPitchedPtr(first, 64, 16, 8);
    if (route == FromMemory || route == ToMemory) extent.width *= 4;
    copy.extent = extent;
    copy.kind = cudaMemcpyDefault;
    note(cudaMemcpy3D(&copy));
    if (route != Upload) return addMemory();
    copy = wholeVolume(false);
    cudaMemcpy3D(&copy);
    add(result, 256);
}

void copies3D() {
    for (Route route : {Upload, Download, FromMemory, ToMemory})
        for (cudaExtent extent : {cudaExtent{8, 1, 1}, cudaExtent{8, 4, 1}, cudaExtent{8, 1, 2}, cudaExtent{8, 4, 2},
                                  cudaExtent{9, 4, 2}, cudaExtent{8, 5, 1}})
            for (cudaPos position : {cudaPos{0, 0, 0}, cudaPos{4, 0, 0}, cudaPos{0, 1, 0}, cudaPos{0, 0, 1}}) {
                printf("3D route %d, %zu x %zu x %zu at %zu %zu %zu: ", route, extent.width, extent.height,
                       extent.depth, position.x, position.y, position.z);
                const cudaMemcpy3DParms reset = wholeVolume(true);
                cudaMemcpy3D(&reset);
                cudaMemset(second, 0, room);
                unsigned char* const memory = route == Upload ? host : route == FromMemory ? first : second;
                for (size_t pitch : {0, 7, 8, 32, 36, 48})
                    for (size_t ysize : {0, 3, 4, 5})
                        copy3D(route, make_cudaPitchedPtr(memory, pitch, 8, ysize), position, extent);
                endLine();
            }
}

void copies2D() {
    for (size_t rows : {1, 4, 5})
        for (size_t width : {30, 32, 36}) {
            printf("2D %zu x %zu: ", width, rows);
            cudaMemset(second, 0, room);
            for (size_t pitch : {0, 8, 32, 40, 1360}) {
                note(cudaMemcpy2D(second, pitch, first, 64, width, rows, cudaMemcpyDeviceToDevice));
                note(cudaMemcpy2D(second, 64, first, pitch, width, rows, cudaMemcpyDeviceToDevice));
                // The runtime would divide by this pitch.
                if (pitch == 0 && rows == 1) continue;
                note(cudaMemcpy2DToArray(picture, 0, 0, first, pitch, width, rows, cudaMemcpyDeviceToDevice));
                note(cudaMemcpy2DFromArray(second, pitch, picture, 0, 0, width, rows, cudaMemcpyDeviceToDevice));
                addMemory();
            }
            endLine();
        }
}

void fills() {
    for (cudaExtent extent : {cudaExtent{32, 1, 1}, cudaExtent{32, 4, 1}, cudaExtent{32, 1, 2}, cudaExtent{32, 4, 2}}) {
        printf("fill %zu x %zu x %zu: ", extent.width, extent.height, extent.depth);
        for (size_t pitch : {0, 8, 32, 40}) {
            cudaMemset(second, 0, room);
            note(cudaMemset2D(second, pitch, 9, extent.width, extent.height));
            for (size_t ysize : {0, 3, 4, 5}) {
                note(cudaMemset3D(make_cudaPitchedPtr(second, pitch, 32, ysize), (int)ysize + 1, extent));
                addMemory();
            }
        }
        endLine();
    }
}

int main() {
    for (size_t i = 0; i < room; ++i) host[i] = (unsigned char)(i * 7 + i / 256);
    const cudaChannelFormatDesc channel = cudaCreateChannelDesc<float>();
    cudaMalloc3DArray(&volume, &channel, make_cudaExtent(8, 4, 2));
    cudaMallocArray(&picture, &channel, 8, 4);
    cudaMalloc(&first, room);
    cudaMalloc(&second, room);
    cudaMemcpy(first, host, room, cudaMemcpyHostToDevice);
    cudaMemcpy2DToArray(picture, 0, 0, host, 32, 32, 4, cudaMemcpyHostToDevice);
    copies3D();
    copies2D();
    fills();
}
