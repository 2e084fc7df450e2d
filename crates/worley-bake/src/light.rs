//! The default picture: a surface seen from straight above, under one lamp and an even sky.
//!
//! It is exposed so that level ground keeps its own colour.

use crate::supersample::number;
use crate::surface::{Relief, Surface};

/// Towards the lamp, which is up and to the left.
const LAMP: [f32; 3] = [-0.48, 0.6, 0.64];
/// Halfway between the lamp and the eye.
const HALFWAY: [f32; 3] = [-0.265_04, 0.331_29, 0.905_54];
/// The sky's share of the light on level ground.
const SKY: f32 = 0.3;
/// How much a non-metal reflects head on.
const REFLECTANCE: f32 = 0.04;
/// Highlights on a smoother surface would be smaller than a pixel, and sparkle.
const LEAST_ROUGHNESS: f32 = 0.25;

/// The surface's colour, `strength` of the way from unlit to lit.
pub(crate) fn shade(surface: Surface, strength: f32) -> Vec<Vec<f32>> {
    let Surface { mut color, roughness, metal, ao, relief: Relief { normal, bend }, .. } = surface;
    let count = roughness.len();
    let ([x, y, z], metal, ao) =
        (normal.each_ref().map(|n| &n[..count]), &metal[..count], &ao[..count]);
    let bend = &bend[..count];
    let (mut gain, mut glint) = (vec![0.0; count], vec![0.0; count]);
    for i in 0..count {
        let facing = |to: [f32; 3]| at_least(x[i] * to[0] + y[i] * to[1] + z[i] * to[2], 0.0);
        let lamp = (1.0 - SKY) / LAMP[2] * facing(LAMP);
        let sky = SKY * (0.5 + 0.5 * z[i]) * ao[i];
        let gloss = lamp * highlight(facing(HALFWAY), roughness[i], bend[i]);
        // A metal's highlight takes its colour. The quotients roll off what would clip.
        let (tinted, white) = (metal[i] * gloss, (1.0 - metal[i]) * REFLECTANCE * gloss);
        gain[i] = 1.0 + strength * (sky + lamp + tinted / (1.0 + 0.5 * tinted) - 1.0);
        glint[i] = strength * white / (1.0 + white);
    }
    for plane in &mut color {
        for ((value, gain), glint) in plane.iter_mut().zip(&gain).zip(&glint) {
            *value = number(*value * gain + glint);
        }
    }
    color
}

/// The light that a surface gives off, to be added to its picture after any shading: in each
/// channel of linear light, `max(emission - color, 0)`, where `color` is unlit.
///
/// A recipe may put the same light in both outputs, so that its colour alone looks right, as
/// `stained-glass` does. Adding only the excess shows that light once, and makes a dark surface with
/// a bright emission glow. An unlit picture is thus the greater of the two.
pub(crate) fn glow(color: &[Vec<f32>], mut emission: Vec<Vec<f32>>) -> Vec<Vec<f32>> {
    for (emission, color) in emission.iter_mut().zip(color) {
        let pixels = emission.iter_mut().zip(color);
        pixels.for_each(|(emission, color)| *emission = at_least(*emission - color, 0.0));
    }
    emission
}

/// The GGX lobe, against the brightness of a matt white surface.
///
/// A pixel on a crease holds many normals, so `bend` widens its lobe. Its mean normal alone would
/// catch the lamp here and there, and draw a dotted line.
fn highlight(cosine: f32, roughness: f32, bend: f32) -> f32 {
    let roughness = at_least(roughness, LEAST_ROUGHNESS);
    let width = (roughness * roughness) * (roughness * roughness) + 0.25 * bend;
    let falloff = cosine * cosine * (width - 1.0) + 1.0;
    width / (4.0 * falloff * falloff)
}

/// Unlike `f32::max`, the same on every CPU.
pub(crate) fn at_least(value: f32, floor: f32) -> f32 {
    if value > floor { value } else { floor }
}
