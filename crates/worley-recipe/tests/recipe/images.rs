//! Image parameters, and what `sample` makes of them.

use crate::{at_points, parse};
use worley_recipe::{Color, Image, ParamKind};

fn sampled(expression: &str, points: &[[f32; 2]]) -> Vec<f32> {
    let source = format!("param photo = image; param raw = image(data); out v = {expression}");
    let mut recipe = parse(&source);
    // Grey and alpha, in two rows of two.
    let image = Image::new(2, 2, 2, &[0.0, 1.0, 4.0, 0.5, 8.0, 0.0, 16.0, 0.0]).unwrap();
    recipe.set_image("photo", image.clone()).unwrap();
    recipe.set_image("raw", image).unwrap();
    at_points(&recipe, points)[0].iter().map(|&bits| f32::from_bits(bits)).collect()
}

#[test]
fn sampling_is_bilinear_and_wraps_unless_clamped() {
    let points = [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.5, 0.5], [0.0, 0.25], [-0.25, 1.25]];
    assert_eq!(sampled("sample(photo, p).g", &points), [0.0, 4.0, 8.0, 7.0, 2.0, 4.0]);
    assert_eq!(
        sampled("sample(raw, p.xy, edge: clamp).b", &points),
        [0.0, 4.0, 8.0, 7.0, 0.0, 8.0]
    );
    let alphas = [1.0, 0.5, 0.0, 0.375, 0.75, 0.5];
    assert_eq!(sampled("sample_alpha(photo, p, edge: wrap)", &points), alphas);
    assert_eq!(sampled("sample(raw, p).a", &points), alphas);
    assert_eq!(sampled("sample(photo, vec2(0.75)).r", &points), [16.0; 6]);
    let wild = sampled("sample(photo, p / 0).r + sample(photo, p * 1e30, edge: clamp).r", &points);
    assert!(wild.iter().all(|value| (0.0..=32.0).contains(value)), "{wild:?}");
}

#[test]
fn integers_are_srgb_unless_they_are_data_or_alpha() {
    let [r, g, b] = Color([10, 128, 255]).linear();
    let bytes = [10, 128, 255, 51];
    assert_eq!(Image::from_u8(1, 1, 4, &bytes, false).unwrap().texels(), [[r, g, b, 0.2]]);
    let wide = bytes.map(|byte| u16::from(byte) * 257);
    assert_eq!(Image::from_u16(1, 1, 4, &wide, false).unwrap().texels(), [[r, g, b, 0.2]]);
    assert_eq!(Image::from_u8(1, 1, 1, &[51], true).unwrap().texels(), [[0.2, 0.2, 0.2, 1.0]]);
}

#[test]
fn an_image_is_refused_with_its_cause() {
    for (image, words) in [
        (Image::new(0, 1, 1, &[]), "this is 0x1"),
        (Image::new(16_385, 1, 1, &[]), "16384 pixels a side"),
        (Image::new(16_384, 4097, 1, &[]), "67108864 in all"),
        (Image::new(1, 1, 5, &[0.0; 5]), "1 to 4 channels"),
        (Image::new(2, 1, 1, &[0.0]), "2 numbers, not 1"),
        (Image::new(2, 1, 1, &[0.0, f32::NAN]), "x 1, y 0 is infinite or NaN"),
    ] {
        assert!(image.unwrap_err().to_string().contains(words), "{words}");
    }
    let mut recipe = parse("param photo = image; param k = 1 in 0..2; out v = k");
    assert_eq!(recipe.params()[0].kind, ParamKind::Image { data: false });
    assert_eq!(recipe.image("photo"), Ok(&Image::placeholder()));
    assert!(recipe.set("photo", "wall.png").unwrap_err().to_string().contains("must be an image"));
    assert!(
        recipe.set_image("k", Image::placeholder()).unwrap_err().to_string().contains("number")
    );
}
