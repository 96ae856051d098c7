// Mistakes in copies. Each marked line must get its finding, and no other line any.
#include <vector>

const int width = 12, height = 6, row = width * sizeof(float);
const cudaMemcpyKind up = cudaMemcpyHostToDevice;

int main() {
    static float host[height][width];
    float *flat, *pitched, *small;
    size_t pitch;
    cudaMalloc(&flat, sizeof host);
    cudaMalloc(&small, width * height);
    cudaMallocPitch(&pitched, &pitch, row, height);
    std::vector<float> few(3);
    float local[4] = {};

    cudaMemcpy(small, host, sizeof host, up);                     // finds: out-of-bounds
    cudaMemcpy(flat, few.data(), sizeof host, up);                // finds: out-of-bounds
    cudaMemcpy(local, flat, sizeof host, cudaMemcpyDeviceToHost); // finds: out-of-bounds
    cudaMemcpy(host, flat, sizeof host, up);                      // finds: host-pointer-on-device
    cudaMemcpy(flat, host, width * height, up);                   // finds: copy-extent-mismatch
    cudaMemcpy(pitched, host, sizeof host, up);                   // finds: copy-pitch-mismatch
    cudaMemset(pitched, 0, sizeof host);                          // finds: copy-pitch-mismatch
    cudaMemcpy2D(pitched, row, host, row, row, height, up);       // finds: copy-pitch-mismatch
    cudaMemcpy2D(pitched, pitch, host, width, row, height, up);   // finds: copy-pitch-mismatch
    cudaMemcpy2D(pitched, pitch, host, pitch, row, height, up);   // finds: out-of-bounds
    cudaMemcpy2D(pitched, pitch, host, row, width, height, up);   // finds: copy-extent-mismatch

    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMalloc3DArray(&array, &format, make_cudaExtent(width, height, 0));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(host, row, width, height);
    copy.dstArray = array;
    copy.kind = up;
    copy.extent = make_cudaExtent(row, height, 1);
    cudaMemcpy3D(&copy); // finds: copy-extent-mismatch
    copy.extent = make_cudaExtent(width, height, 0);
    cudaMemcpy3D(&copy); // finds: copy-extent-mismatch
    cudaMemcpy3DParms uncleared;
    uncleared.dstArray = array;
    cudaMemcpy3D(&uncleared);                 // finds: descriptor-uncleared
    cudaMemcpy(array, host, sizeof host, up); // finds: call-invalid
    float* narrow;
    cudaMallocPitch(&narrow, &pitch, width, height); // finds: copy-extent-mismatch
    cudaMemcpy2D(narrow, pitch, host, row, row, height, up);
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {pitched, format, row, height, pitch};
    const cudaTextureDesc settings = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr); // finds: size-in-bytes-mismatch
    cudaFree(flat);
    cudaMemset(flat, 0, 4);        // finds: memory-freed
    cudaMalloc((float**)small, 4); // finds: device-pointer-on-host
}
