uint worley_mix(uint h) {
    h = (h ^ (h >> 16u)) * $mixer0;
    h = (h ^ (h >> 15u)) * $mixer1;
    return h ^ (h >> 15u);
}

// Random number n of the point with this id, from 0 up to 1.
float worley_random(uint id, int n) {
    return float(worley_mix(id + (uint(n) + 1u) * $golden) >> 8u) / 16777216.0;
}

// What sets one seed and one octave apart from the others.
uvecD worley_salt(uint seed, int stream) {
    uvecD h = worley_mix(seed) + (uint(4 * stream) + uvecD($ordinals)) * $golden;
    return uvecD($mixed(h));
}

// Each axis is hashed alone, so that neighbouring cells share most of the work.
uvecD worley_hash(uvecD cell, uvecD salt) {
    uvecD h = cell * uvecD($strides) + salt;
    h = (h ^ (h >> $each(16u))) * $mixer0;
    return (h ^ (h >> $each(15u))) | uvecD(1u);
}

// The key of a cell's next point.
uint worley_next(uint key) {
    return (key ^ ((key >> 16u) << 1u)) * $mixer1;
}

// The top 20 bits as a fraction, plus 12. Floats from 8 to 16 have just those 20 bits.
vecD worley_fraction(uvecD bits) {
    return from_bits(vecD, (bits >> $each(12u)) + 0x41400000u);
}

// sin(2 pi turns). The built-in sine is too rough on some GPUs.
vecD worley_sine(vecD turns) {
    vecD turn = turns - roundEven(turns);
    vecD x = max(turn, -0.5 - turn);
    x = min(x, 0.5 - x);
    vecD s = x * x;
    return x * ($sine_polynomial);
}
