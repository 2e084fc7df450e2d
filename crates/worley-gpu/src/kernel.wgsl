// A coordinate for each axis, to 48 binary places: three digits of 16 bits, and the whole part.
struct Fixed {
    low: vec4u,
    middle: vec4u,
    high: vec4u,
    whole: vec4u,
}

// The samples of one dispatch.
struct Piece {
    size: vec3u,
    phase: f32,
    // The first sample's texel, and its word in the buffer.
    texel: vec3u,
    word: u32,
    pitch: vec4f,
    first: Fixed,
    step: Fixed,
}

// Group 0 is the exported shader's.
@group(1) @binding(0) var<uniform> piece: Piece;

struct Location {
    cell: vec4i,
    // In units of 2^-32.
    fraction: vec4u,
}

// A float could not hold a far coordinate, nor a long grid's, to the precision that we promise.
fn locate(sample: vec3u) -> Location {
    let index = vec4u(sample, 0u);
    let digit = vec4u(16u);
    let low = piece.first.low + index * piece.step.low;
    let middle = piece.first.middle + index * piece.step.middle + (low >> digit);
    let high = piece.first.high + index * piece.step.high + (middle >> digit);
    let whole = piece.first.whole + index * piece.step.whole + (high >> digit);
    return Location(vec4i(whole), (high << digit) | (middle & vec4u(0xFFFFu)));
}

// Rounds to odd, so that the later snap to 2^-20 goes the way that it would from the exact value.
fn fraction(at: Location) -> vec4f {
    let inexact = min(at.fraction & vec4u(0xFFu), vec4u(1u));
    return vec4f((at.fraction >> vec4u(8u)) | inexact) / 16777216.0;
}

fn coordinates(at: Location) -> vec4f {
    return vec4f(at.cell) + vec4f(at.fraction) / 4294967296.0;
}

fn sample_number(sample: vec3u) -> u32 {
    return (sample.z * piece.size.y + sample.y) * piece.size.x + sample.x;
}

// Where the four samples go that start a row of a tile. The rows share most of this sum.
fn quad_number(first: vec3u, row: vec3u) -> u32 {
    let rows = row.z * piece.size.y + row.y;
    return (piece.word + sample_number(first)) / 4 + rows * (piece.size.x / 4);
}

// As on the CPU. It goes by the bits, because a compiler may assume that there is no NaN.
fn nan_to_zero(x: f32) -> f32 {
    return select(x, 0.0, (bitcast<u32>(x) & 0x7FFFFFFFu) > 0x7F800000u);
}

fn encode_srgb(light: f32) -> f32 {
    return select(1.055 * pow(light, 1.0 / 2.4) - 0.055, 12.92 * light, light <= 0.0031308);
}
