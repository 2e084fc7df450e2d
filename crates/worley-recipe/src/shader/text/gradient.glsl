// Gradient noise, with a channel for each axis.
struct WorleyWaves {
    vecD value;
    vecD slope[D]; // Of each channel, by the position in cells
};

// Adds one octave of gradient noise.
inline WorleyWaves worley_gradient(WorleyWaves sum, WorleyFrame frame, float weight) {
    vecD t = frame.fraction;
    vecD fade = t * t * t * ((t * 6.0 - 15.0) * t + 10.0);
    vecD rate = 30.0 * (t - t * t) * (t - t * t);
    float height = weight * (1.5 / 2147483648.0); // 1.5 / 2^31
    box (hop, ivecD(0), ivecD(1)) {
        uvecD hashes = worley_hash(worley_adjacent(frame, hop), frame.salt);
        uvecD bits = worley_product(hashes) * SPREADS;
        vecD shares = mix(1.0 - fade, fade, vecD(hop));
        float share = height * worley_product(shares);
        vecD tilt = height * rate * worley_others(shares) * vecD(2 * hop - 1);
        each (n, D) {
            inline vecD gradient = vecD(ivecD(bits * CHANNEL_SPREADS[n]));
            inline float rise = dot(gradient, t - vecD(hop));
            sum.value[n] += share * rise;
            sum.slope[n] += frame.scale * (share * gradient + rise * tilt);
        }
    }
    return sum;
}

inline WorleyWaves worley_octaves(WorleyPosition at, WorleyOptions o) {
    WorleyWaves sum;
    sum.value = vecD(0.0);
    each (n, D) {
        sum.slope[n] = vecD(0.0);
    }
    float weight = SCALED ? worley_first_weight(o) : 1.0;
    float blur = o.blur;
    for (int k = 0; k < (SCALED ? o.octaves : 1); k++) {
        sum = worley_gradient(sum, worley_frame(at, o, WAVES + k), o.blurred ? weight * worley_kept(blur) : weight);
        blur *= o.lacunarity;
        weight *= o.gain;
    }
    return sum;
}

// Smooth noise at p, in tiles.
inline WorleyWaves worley_waves(vec3 p, WorleyOptions o) {
    o.corner = worley_tile_corner(p, o);
    return worley_octaves(worley_position(ivecD(0), vecD(p) * worley_across(o)), o);
}

// Smooth noise along each axis, mostly from -1 to 1.
vec3 worley_push(vec3 p, WorleyOptions o) {
    return vec3(worley_waves(p, o).value);
}

float worley_noise(vec3 p, WorleyOptions o) {
    return worley_push(p, o).x;
}
