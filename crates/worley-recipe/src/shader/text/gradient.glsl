// One octave of gradient noise, with a channel for each axis.
vecD worley_gradient(WorleyFrame frame) {
    vecD t = frame.fraction;
    vecD fade = t * t * t * ((t * 6.0 - 15.0) * t + 10.0);
    vecD sum = vecD(0.0);
    for (int $axis = 0; $axis <= 1; $axis++) { @*axes
        ivecD hop = ivecD($hop);
        uvecD hashes = worley_hash($wrap_near(frame.cell + hop), frame.salt);
        uvecD bits = $product(hashes) * uvecD($spreads);
        vecD shares = mix(1.0 - fade, fade, vecD(hop));
        float share = $product(shares);
        sum.$axis += share * dot(vecD(ivecD(bits$channel_spread)), t - vecD(hop)); @*channels
    } @*axes
    return sum * (1.5 / 2147483648.0);
}

vecD worley_waves(WorleyPosition at, WorleyOptions o) {
#if scaled
    vecD sum = vecD(0.0);
    float weight = worley_first_weight(o);
    for (int k = 0; k < o.octaves; k++) {
        sum += weight * worley_gradient(worley_frame(at, o, $waves + k));
        weight *= o.gain;
    }
    return sum;
#else
    return worley_gradient(worley_frame(at, o, $waves));
#end
}

// Smooth noise, mostly from -1 to 1.
float worley_noise(vec3 p, WorleyOptions o) {
    return worley_waves(worley_position(ivecD(0), $lower(p) * vecD(o.period)), o).x;
}

// The position, pushed about by smooth noise.
vec3 worley_warp(vec3 p, vec3 amount, WorleyOptions o) {
    vecD push = worley_waves(worley_position(ivecD(0), $lower(p) * vecD(o.period)), o);
    return p + amount * $lift(push);
}
