// Softens jagged edges by blurring along them, after Lottes's FXAA. A CPU does this far faster than multisampling.

uniform vec2 texel;

#ifdef VERTEX
uniform float cell;  // pixels a side of the square that is smoothed
in vec2 middle;      // of that square, in pixels from the top left
void main() {
    gl_Position = vec4((2.0 * middle * texel - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    gl_PointSize = cell;
}
#else
uniform sampler2D canvas, texels;  // one picture, filtered and not
out vec4 pixel;

vec3 near(vec2 offset) { return textureLod(canvas, (gl_FragCoord.xy + offset) * texel, 0.0).rgb; }
vec3 beside(int x, int y) { return textureLod(texels, (gl_FragCoord.xy + vec2(x, y)) * texel, 0.0).rgb; }
float tone(vec3 colour) { return dot(colour, vec3(0.2, 0.7, 0.1)); }

void main() {
    // Unfiltered, as a CPU pays twice as much for a filtered sample.
    vec3 a = beside(-1, -1), b = beside(1, -1), c = beside(-1, 1), d = beside(1, 1);
    float rising = tone(d - a), falling = tone(c - b);
    if (max(abs(rising), abs(falling)) < 0.04) discard;
    vec2 along = normalize(vec2(-rising - falling, rising - falling));
    along *= clamp(0.15 / (min(abs(along.x), abs(along.y)) + 0.01), 0.6, 1.5);  // a shallow edge has long stairs
    pixel = vec4(0.4 * (near(along) + near(-along)) + 0.05 * (a + b + c + d), 1.0);
}
#endif
