/// Operations averaged over a pixel, for `form/slope/filter.rs`.
///
/// A vec4 here is a number as a pixel sees it. x is its mean. y and z are how much it changes from the
/// pixel's centre to its rim, across the screen and down it. w is the square of how far it strays by
/// detail that has been faded out. Operations take it to be spread evenly over its mean, give or take
/// its `worley_blur`. With no blur, each gives the very number that it does unfiltered.

// How far a number strays from its mean, within the pixel.
float worley_blur(vec4 x) {
    return worley_sqrt(x.y * x.y + x.z * x.z + x.w);
}

// The share of a wave that can be seen, where a pixel's rim is so many cells from its centre.
float worley_kept(float blur) {
    return 1.0 - worley_ease(0.25, 1.1, blur);
}

// The y, z and w of a number that changes `rate` times as fast as another.
vec3 worley_carry(float rate, vec3 spread) {
    return spread * vec3(rate, rate, rate * rate);
}

inline vec4 worley_minus(vec4 a, vec4 b) {
    return vec4(a.xyz - b.xyz, a.w + b.w);
}

// A function of x, from its mean and from how far it strays. `rise` is negative if it falls.
vec4 worley_following(vec4 x, float mean, float rise) {
    return vec4(mean, worley_carry(rise / max(worley_blur(x), 1e-15), x.yzw));
}

// Fades a number into one that is spread over `mean`, give or take `range`.
vec4 worley_faded(vec4 x, float mean, float range, float kept) {
    vec3 hidden = vec3(0.0, 0.0, (1.0 - kept) * range * range);
    return vec4(mix(x.x, mean, 1.0 - kept), worley_carry(kept, x.yzw) + hidden);
}

/// What a corner at 0 gains when it is averaged.
inline float worley_corner(float x, float blur) {
    float overlap = max(blur - abs(x), 0.0);
    return 0.25 * overlap * overlap / max(blur, 1e-15);
}

// The share of the pixel in which x is positive. `sharp` is the answer for its centre.
float worley_share(vec4 x, float sharp) {
    float blur = worley_blur(x);
    return blur > 0.0 ? 0.5 + 0.5 * worley_clamp(x.x / max(blur, 1e-15), -1.0, 1.0) : sharp;
}

bool worley_is_near(vec4 a, vec4 b) {
    return abs(a.x - b.x) <= worley_blur(worley_minus(a, b));
}

// a in this share of the pixel, and b in the rest.
vec4 worley_chosen(float share, vec4 a, vec4 b) {
    float jump = 3.0 * share * (1.0 - share) * (a.x - b.x);
    vec3 spread = worley_carry(share, a.yzw) + worley_carry(1.0 - share, b.yzw);
    vec4 both = vec4(mix(b.x, a.x, share), spread + vec3(0.0, 0.0, jump * jump));
    return share <= 0.0 ? b : share >= 1.0 ? a : both;
}

// A sum of squares, whose terms have this much faded out of them in all.
vec4 worley_squares(vec4 sum, float hidden) {
    float gain = hidden / 3.0;
    return sum + vec4(gain, 0.0, 0.0, gain * gain);
}

vec4 worley_step_filtered(vec4 edge, vec4 x) {
    vec4 past = worley_minus(x, edge);
    float share = worley_share(past, step(edge.x, x.x));
    return worley_following(past, share, 3.0 * share * (1.0 - share));
}

vec4 worley_sign_filtered(vec4 x) {
    float share = worley_share(x, 0.5 + 0.5 * sign(x.x));
    return worley_following(x, 2.0 * share - 1.0, 6.0 * share * (1.0 - share));
}

// The result strays no lower than 0, so a thin line there grows fainter, not wider.
vec4 worley_abs_filtered(vec4 x) {
    float blur = worley_blur(x);
    float mean = abs(x.x) + 2.0 * worley_corner(x.x, blur);
    return worley_following(x, mean, x.x < 0.0 ? -min(mean, blur) : min(mean, blur));
}

vec4 worley_min_filtered(vec4 a, vec4 b) {
    vec4 lead = worley_minus(b, a);
    float share = worley_share(lead, step(a.x, b.x));
    vec3 spread = worley_carry(share, a.yzw) + worley_carry(1.0 - share, b.yzw);
    return vec4(min(a.x, b.x) - worley_corner(lead.x, worley_blur(lead)), spread);
}

vec4 worley_max_filtered(vec4 a, vec4 b) {
    vec4 opposite = vec4(-1.0, -1.0, -1.0, 1.0);
    return worley_min_filtered(a * opposite, b * opposite) * opposite;
}

// How far x has come along a span.
vec4 worley_along_span(vec4 x, vec4 start, vec4 span) {
    float rate = 1.0 / worley_divisor(span.x);
    float t = (x.x - start.x) * rate;
    vec3 spread = worley_minus(x, start).yzw + worley_carry(-worley_saturate(t), span.yzw);
    return vec4(t, worley_carry(rate, spread));
}

vec4 worley_progress_filtered(vec4 x, vec4 start, vec4 span) {
    vec4 t = worley_along_span(x, start, span);
    float blur = worley_blur(t);
    float corners = worley_corner(t.x, blur) - worley_corner(t.x - 1.0, blur);
    float rise = 0.5 * (worley_saturate(t.x + blur) - worley_saturate(t.x - blur));
    return worley_following(t, worley_progress(x.x, start.x, span.x) + corners, rise);
}

inline vec4 worley_saturate_filtered(vec4 x) {
    return worley_progress_filtered(x, vec4(0.0), vec4(1.0, 0.0, 0.0, 0.0));
}

// The mean of the curve is the difference of its integral, which is imprecise for a small blur.
vec4 worley_ease_filtered(vec4 start, vec4 end, vec4 x) {
    vec4 t = worley_along_span(x, start, vec4(end.xyz - start.xyz, abs(end.w - start.w)));
    float blur = worley_blur(t);
    vec2 ends = vec2(t.x - blur, t.x + blur);
    vec2 inside = worley_saturate(ends);
    vec2 integral = inside * inside * inside * (1.0 - 0.5 * inside);
    float above = worley_clamp(ends.y - 1.0, 0.0, 2.0 * blur);
    float blurred = 0.5 * (integral.y - integral.x + above) / max(blur, 0.02);
    float mean = blur > 0.02 && start.x != end.x ? blurred : worley_ease(start.x, end.x, x.x);
    vec2 curve = inside * inside * (3.0 - 2.0 * inside);
    return worley_following(t, mean, min(0.5 * (curve.y - curve.x), 3.0 * mean * (1.0 - mean)));
}

// It stays whole for as long as it can be seen, since it may pick an id.
vec4 worley_floor_filtered(vec4 x) {
    float blur = worley_blur(x);
    float kept = worley_cells_kept(blur);
    return vec4(kept > 0.0 ? floor(x.x) : x.x - 0.5, 0.0, 0.0, (1.0 - kept) * blur * blur);
}

vec4 worley_fract_filtered(vec4 x) {
    return worley_faded(vec4(fract(x.x), x.yzw), 0.5, 0.5, worley_kept(worley_blur(x)));
}

vec4 worley_mod_filtered(vec4 x, vec4 y) {
    float kept = worley_kept(worley_blur(x) / abs(worley_divisor(y.x)));
    return worley_faded(vec4(worley_mod(x.x, y.x), x.yzw), 0.5 * y.x, 0.5 * y.x, kept);
}

// A wave is gone once the pixel spans a whole turn. `rate` is its slope by the angle.
vec4 worley_wave(vec4 angle, float value, float rate) {
    float left = max(1.0 - (angle.y * angle.y + angle.z * angle.z + angle.w) / (PI * PI), 0.0);
    return worley_faded(vec4(value, worley_carry(rate, angle.yzw)), 0.0, 1.2, left * left);
}

inline vec4 worley_sin_filtered(vec4 angle) {
    return worley_wave(angle, sin(angle.x), cos(angle.x));
}

inline vec4 worley_cos_filtered(vec4 angle) {
    return worley_wave(angle, cos(angle.x), -sin(angle.x));
}

vec4 worley_sin_turns_filtered(vec4 turns) {
    vec4 angle = vec4(0.0, worley_carry(TAU, turns.yzw));
    return worley_wave(angle, worley_sin_turns(turns.x), worley_sin_turns(turns.x + 0.25));
}

// The two places at which a smooth curve is read for its mean, by Gauss's rule.
vec2 worley_taps(vec4 x) {
    return x.x + vec2(-0.57735, 0.57735) * worley_blur(x);
}

/// `form/slope` gives it no slope.
inline float worley_held(float x) {
    return x;
}

// A curve may be very steep at one tap, so the normal takes the slope of the chord between them.
vec4 worley_tapped(vec4 x, vec2 values) {
    float mean = 0.5 * values.x + 0.5 * values.y;
    float rise = 0.866 * (values.y - values.x);
    float chord = worley_held(rise / max(worley_blur(x), 1e-15)) * (x.x - worley_held(x.x));
    return worley_following(x, abs(rise) > 0.01 * abs(mean) ? worley_held(mean) + chord : mean, rise);
}

inline vec4 worley_exp_filtered(vec4 x) {
    return worley_tapped(x, exp(worley_taps(x)));
}

inline vec4 worley_exp2_filtered(vec4 x) {
    return worley_tapped(x, exp2(worley_taps(x)));
}

inline vec4 worley_sqrt_filtered(vec4 x) {
    return worley_tapped(x, worley_sqrt(worley_taps(x)));
}

inline vec4 worley_log2_filtered(vec4 x) {
    return worley_tapped(x, worley_log2(max(worley_taps(x), 1e-5 * x.x)));
}

inline vec4 worley_pow_filtered(vec4 x, vec4 y) {
    return worley_tapped(x, worley_pow(worley_taps(x), y.x));
}

/// For `form/slope/fading.rs`.

// From a pixel's centre to its rim, along its longer side, in cells.
float worley_cells_blur(vecD across, vecD down, vecD hidden) {
    return worley_sqrt(max(dot(across, across), dot(down, down)) + dot(hidden, vecD(1.0)) / float(D));
}

// The share of some cells that can be seen, where a pixel's rim is so many of them from its centre.
float worley_cells_kept(float blur) {
    return 1.0 - worley_ease(0.15, 0.85, blur);
}

inline vec4 worley_random_faded(float number, float kept) {
    return worley_faded(vec4(number, vec3(0.0)), 0.5, 0.5, kept);
}

// About how many tiles a cell is wide, from the sum of the squares of a Jacobian.
float worley_shrink(float squares) {
    return worley_sqrt(float(D) / max(squares, 1e-6));
}

// The variance of the octaves that are faded, and that of all, where one by itself has 1.
vec2 worley_octaves(const int count, float lacunarity, float gain, float blur) {
    vec2 squares = vec2(0.0);
    float total = 0.0;
    float weight = 1.0;
    each (k, count) {
        float kept = worley_kept(blur);
        squares += weight * weight * vec2(1.0 - kept, 1.0);
        total += weight;
        weight *= gain;
        blur *= lacunarity;
    }
    return squares / (total * total);
}

/// For `form/slope/anchor.rs`. `usual` is a mean, a range, a least and a most.

// Draws a number to its usual spread. `cells` and `noise` are how much is kept of its coarsest of each.
vec4 worley_anchored(vec4 x, vec4 usual, float cells, float noise) {
    float hidden = x.w / max(usual.y * usual.y, 1e-30);
    float bounded = mix(x.x, worley_clamp(x.x, usual.z, usual.w), worley_saturate(100.0 * hidden));
    float room = max(min(bounded - usual.z, usual.w - bounded), 0.0);
    // Noise may still show, unless nearly all of the number's variance is hidden.
    float kept = max(cells, noise * (1.0 - worley_ease(0.5, 1.0, hidden)));
    // A number that seems to stray further than it ever can is of no use.
    kept *= 1.0 - worley_ease(0.6, 1.2, worley_blur(x) / max(usual.w - usual.z, 1e-15));
    return worley_faded(vec4(bounded, x.yz, min(x.w, room * room)), usual.x, usual.y, kept);
}
