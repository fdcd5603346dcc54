#version 430 core
// The device's ceiling for bitwise work in a compute shader. See ceiling.glsl.

layout(local_size_x = 64) in;

#include "ceiling.glsl"

layout(rgba32ui, binding = 0) writeonly uniform uimage2D result;

void main() {
    uvec2 place = gl_GlobalInvocationID.xy;
    imageStore(result, ivec2(place), churn(place.x * 4099u + place.y));
}
