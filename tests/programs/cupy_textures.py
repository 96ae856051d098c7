"""A CuPy script for `texelscope capture` to watch: sound, integers (a linear filter on them) or founding."""
import sys

import cupy as cp
import numpy as np
from cupy.cuda import runtime, texture

mode = sys.argv[1]
integers = mode == "integers"
kind = runtime.cudaChannelFormatKindSigned if integers else runtime.cudaChannelFormatKindFloat
channel = texture.ChannelFormatDescriptor(32, 0, 0, 0, kind)
values = cp.arange(1, 7, dtype=cp.int32 if integers else cp.float32)
if mode == "founding":
    resource = texture.ResourceDescriptor(runtime.cudaResourceTypeLinear, arr=values, chDesc=channel, sizeInBytes=values.nbytes)
    fetch = "tex1D<float>(tex, i + 0.5f)"
else:
    array = texture.CUDAarray(channel, 3, 2)
    array.copy_from(values.reshape(2, 3))
    resource = texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=array)
    fetch = "tex2D<float>(tex, i % 3 + 0.5f, i / 3 + 0.5f)"
filter_mode = runtime.cudaFilterModeLinear if integers else runtime.cudaFilterModePoint
description = texture.TextureDescriptor((runtime.cudaAddressModeClamp,) * 2, filter_mode, runtime.cudaReadModeElementType)
tex = texture.TextureObject(resource, description)

source = f'extern "C" __global__ void read(cudaTextureObject_t tex, float* out) {{ int i = threadIdx.x; out[i] = {fetch}; }}'
out = cp.zeros(6, dtype=np.float32)
cp.RawKernel(source, "read")((1,), (6,), (tex, out))
print(out.get())
