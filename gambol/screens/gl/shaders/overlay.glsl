// Dear ImGui's triangles, in points from the top left.

PASS vec2 v_at;
PASS vec4 v_colour;

#ifdef VERTEX
uniform vec2 size;
in vec2 place, at;
in vec4 colour;

void main() {
    v_at = at;
    v_colour = colour;
    gl_Position = vec4((place / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#else
uniform sampler2D glyphs;
out vec4 pixel;

void main() { pixel = v_colour * textureLod(glyphs, v_at, 0.0); }
#endif
