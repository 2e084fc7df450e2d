// One octave of gradient noise, with a channel for each axis.
vecD worley_gradient(WorleyFrame frame) {
    vecD t = frame.fraction;
    vecD fade = t * t * t * ((t * 6.0 - 15.0) * t + 10.0);
    vecD sum = vecD(0.0);
    box (hop, ivecD(0), ivecD(1)) {
        uvecD hashes = worley_hash(worley_wrap_near(frame.cell + hop, frame.period), frame.salt);
        uvecD bits = worley_product(hashes) * SPREADS;
        vecD shares = mix(1.0 - fade, fade, vecD(hop));
        float share = worley_product(shares);
        each (n, D) {
            sum[n] += share * dot(vecD(ivecD(bits * CHANNEL_SPREADS[n])), t - vecD(hop));
        }
    }
    return sum * (1.5 / 2147483648.0); // 1.5 / 2^31
}

inline vecD worley_waves(WorleyPosition at, WorleyOptions o) {
    if (!SCALED) {
        return worley_gradient(worley_frame(at, o, WAVES));
    }
    vecD sum = vecD(0.0);
    float weight = worley_first_weight(o);
    for (int k = 0; k < o.octaves; k++) {
        sum += weight * worley_gradient(worley_frame(at, o, WAVES + k));
        weight *= o.gain;
    }
    return sum;
}

// Smooth noise along each axis, mostly from -1 to 1.
vec3 worley_push(vec3 p, WorleyOptions o) {
    return vec3(worley_waves(worley_position(ivecD(0), vecD(p) * worley_across(o)), o));
}

float worley_noise(vec3 p, WorleyOptions o) {
    return worley_push(p, o).x;
}
