// Mistakes in copies. Each marked line must get its finding, and no other line any.
#include <vector>

const int width = 12, height = 6;

int main() {
    static float host[height][width];
    float *flat, *pitched, *small;
    size_t pitch;
    cudaMalloc(&flat, sizeof host);
    cudaMalloc(&small, width * height);
    cudaMallocPitch(&pitched, &pitch, sizeof host[0], height);
    std::vector<float> few(3);
    float local[4] = {};

    cudaMemcpy(small, host, sizeof host, cudaMemcpyHostToDevice);      // finds: out-of-bounds
    cudaMemcpy(flat, few.data(), sizeof host, cudaMemcpyHostToDevice); // finds: out-of-bounds
    cudaMemcpy(local, flat, sizeof host, cudaMemcpyDeviceToHost);      // finds: out-of-bounds
    cudaMemcpy(host, flat, sizeof host, cudaMemcpyHostToDevice);       // finds: host-pointer-on-device
    cudaMemcpy(flat, host, width * height, cudaMemcpyHostToDevice);    // finds: copy-extent-mismatch
    cudaMemcpy(pitched, host, sizeof host, cudaMemcpyHostToDevice);    // finds: copy-pitch-mismatch
    cudaMemset(pitched, 0, sizeof host);                               // finds: copy-pitch-mismatch
    cudaMemcpy2D(pitched, sizeof host[0], host, sizeof host[0], sizeof host[0], height,
                 cudaMemcpyHostToDevice); // finds: copy-pitch-mismatch
    cudaMemcpy2D(pitched, pitch, host, width, sizeof host[0], height,
                 cudaMemcpyHostToDevice); // finds: copy-pitch-mismatch
    cudaMemcpy2D(pitched, pitch, host, pitch, sizeof host[0], height, cudaMemcpyHostToDevice); // finds: out-of-bounds
    cudaMemcpy2D(pitched, pitch, host, sizeof host[0], width, height,
                 cudaMemcpyHostToDevice); // finds: copy-extent-mismatch

    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMalloc3DArray(&array, &format, make_cudaExtent(width, height, 0));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(host, sizeof host[0], width, height);
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    copy.extent = make_cudaExtent(sizeof host[0], height, 1);
    cudaMemcpy3D(&copy); // finds: copy-extent-mismatch
    copy.extent = make_cudaExtent(width, height, 0);
    cudaMemcpy3D(&copy); // finds: copy-extent-mismatch
    cudaMemcpy3DParms uncleared;
    uncleared.dstArray = array;
    cudaMemcpy3D(&uncleared);                                     // finds: descriptor-uncleared
    cudaMemcpy(array, host, sizeof host, cudaMemcpyHostToDevice); // finds: call-invalid
    float* narrow;
    cudaMallocPitch(&narrow, &pitch, width, height); // finds: copy-extent-mismatch
    cudaMemcpy2D(narrow, pitch, host, sizeof host[0], sizeof host[0], height, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {pitched, format, sizeof host[0], height, pitch};
    const cudaTextureDesc settings = {};
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr); // finds: size-in-bytes-mismatch
    cudaFree(flat);
    cudaMemset(flat, 0, 4);        // finds: memory-freed
    cudaMalloc((float**)small, 4); // finds: device-pointer-on-host
}
