// The usual shader: one sample for each thread, 9 or 27 cells, and no proof that they are enough.

fn scramble(seed: u32) -> u32 {
    var h = (seed ^ (seed >> 16u)) * 0x7FEB352Du;
    h = (h ^ (h >> 15u)) * 0x846CA68Bu;
    return h ^ (h >> 16u);
}

fn keep(least: vec2f, distance: f32) -> vec2f {
    return vec2f(min(least.x, distance), min(least.y, max(least.x, distance)));
}

// F1 and F2.
fn plain2(p: vec2f) -> vec2f {
    var least = vec2f(8.0);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let cell = vec2u(vec2i(floor(p)) + vec2i(x, y));
            let h = scramble(cell.x ^ scramble(cell.y));
            let place = vec2f(vec2u(h >> 16u, h & 0xFFFFu)) / 65536.0;
            least = keep(least, length(vec2f(vec2i(x, y)) + place - fract(p)));
        }
    }
    return least;
}

fn plain3(p: vec3f) -> vec2f {
    var least = vec2f(8.0);
    for (var z = -1; z <= 1; z++) {
        for (var y = -1; y <= 1; y++) {
            for (var x = -1; x <= 1; x++) {
                let cell = vec3u(vec3i(floor(p)) + vec3i(x, y, z));
                let h = scramble(cell.x ^ scramble(cell.y ^ scramble(cell.z)));
                let place = vec3f(vec3u(h >> 22u, (h >> 11u) & 1023u, h & 1023u)) / 1024.0;
                least = keep(least, length(vec3f(vec3i(x, y, z)) + place - fract(p)));
            }
        }
    }
    return least;
}

fn point2(cell: vec2i) -> vec2f {
    let h = scramble(u32(cell.x) ^ scramble(u32(cell.y)));
    return vec2f(vec2u(h >> 16u, h & 0xFFFFu)) / 65536.0;
}

fn point3(cell: vec3i) -> vec3f {
    let h = scramble(u32(cell.x) ^ scramble(u32(cell.y) ^ scramble(u32(cell.z))));
    return vec3f(vec3u(h >> 22u, (h >> 11u) & 1023u, h & 1023u)) / 1024.0;
}

// The distance to the border in two passes: 3×3 cells for the nearest point, and 5×5 around that.
fn two_pass2(p: vec2f) -> f32 {
    var least = 8.0;
    var nearest: vec2f;
    var home: vec2i;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let hop = vec2i(x, y);
            let offset = vec2f(hop) + point2(vec2i(floor(p)) + hop) - fract(p);
            if dot(offset, offset) < least {
                least = dot(offset, offset);
                nearest = offset;
                home = hop;
            }
        }
    }
    var edge = 8.0;
    for (var y = -2; y <= 2; y++) {
        for (var x = -2; x <= 2; x++) {
            let hop = home + vec2i(x, y);
            let offset = vec2f(hop) + point2(vec2i(floor(p)) + hop) - fract(p);
            if x != 0 || y != 0 {
                edge = min(edge, 0.5 * dot(offset + nearest, normalize(offset - nearest)));
            }
        }
    }
    return edge;
}

fn two_pass3(p: vec3f) -> f32 {
    var least = 8.0;
    var nearest: vec3f;
    var home: vec3i;
    for (var z = -1; z <= 1; z++) {
        for (var y = -1; y <= 1; y++) {
            for (var x = -1; x <= 1; x++) {
                let hop = vec3i(x, y, z);
                let offset = vec3f(hop) + point3(vec3i(floor(p)) + hop) - fract(p);
                if dot(offset, offset) < least {
                    least = dot(offset, offset);
                    nearest = offset;
                    home = hop;
                }
            }
        }
    }
    var edge = 8.0;
    for (var z = -2; z <= 2; z++) {
        for (var y = -2; y <= 2; y++) {
            for (var x = -2; x <= 2; x++) {
                let hop = home + vec3i(x, y, z);
                let offset = vec3f(hop) + point3(vec3i(floor(p)) + hop) - fract(p);
                if x != 0 || y != 0 || z != 0 {
                    edge = min(edge, 0.5 * dot(offset + nearest, normalize(offset - nearest)));
                }
            }
        }
    }
    return edge;
}
