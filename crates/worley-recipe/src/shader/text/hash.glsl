// Each axis is hashed alone, so that neighbouring cells share most of the work.
inline uvecD worley_hash(uvecD cell, uvecD salt) {
    uvecD h = cell * STRIDES + salt;
    h = (h ^ (h >> 16u)) * MIXERS[0];
    h = (h ^ (h >> 15u)) | 1u;
    return h;
}

// The key of a cell's next point.
inline uint worley_next(uint key) {
    return (key ^ ((key >> 16u) << 1u)) * MIXERS[1];
}

// The key of a slot, where a cell's slots don't follow one another.
uint worley_slot_key(uint id, uint slot) {
    return worley_next(worley_mix(id + slot * GOLDEN) | 1u);
}

// The top 20 bits as a fraction, plus 12. Floats from 8 to 16 have just those 20 bits.
inline vecD worley_fraction(uvecD bits) {
    return from_bits((bits >> 12u) + 0x41400000u);
}

// sin(2 pi turns), from -0.5 to 0.5 turns. The built-in sine is too rough on some GPUs.
vecD worley_sine(vecD turns) {
    vecD x = max(turns, -0.5 - turns);
    x = min(x, 0.5 - x);
    vecD s = x * x;
    return x * ((((SINE[0] * s + SINE[1]) * s + SINE[2]) * s + SINE[3]) * s + SINE[4]);
}
