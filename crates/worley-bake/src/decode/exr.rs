//! OpenEXR, whose channels may have any names, and whose pixels may cover only part of the picture.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{ReadChannels, ReadLayers, read};
use worley_recipe::Image;

use super::{damaged, refused};
use crate::Error;

/// The first part of the file, within its display window.
pub(super) fn decode(bytes: &[u8], data: bool) -> Result<Image, Error> {
    for header in MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers {
        for size in [header.layer_size, header.shared_attributes.display_window.size] {
            Image::check_size(size.width(), size.height()).map_err(refused)?;
        }
        let (channels, most) = (header.channels.list.len(), 4 * Image::MAX_PIXELS);
        if header.layer_size.area().saturating_mul(channels) > most {
            return Err(Error::Image(format!(
                "an EXR has at most {most} numbers: save fewer than its {channels} channels"
            )));
        }
    }
    let reader = read().no_deep_data().largest_resolution_level().all_channels();
    let reader = reader.first_valid_layer().all_attributes().non_parallel();
    let file = reader.from_buffered(Cursor::new(bytes)).map_err(damaged)?;
    let (layer, window) = (&file.layer_data, file.attributes.display_window);
    let channels = &layer.channel_data.list;
    let names: Vec<String> = channels.iter().map(|channel| channel.name.to_string()).collect();
    let sources = rgba_channels(&names)?;

    let (width, height) = (window.size.width(), window.size.height());
    let blank = [0.0, 0.0, 0.0, if sources[3].is_some() { 0.0 } else { 1.0 }];
    let mut texels = vec![blank; width * height];
    let shift = layer.attributes.layer_position;
    let place = |index: usize, start: i32, origin: i32, side: usize| {
        let at = index as i64 + i64::from(start) - i64::from(origin);
        usize::try_from(at).ok().filter(|&at| at < side)
    };
    for (component, source) in sources.into_iter().enumerate() {
        let Some(source) = source else { continue };
        for (index, value) in channels[source].sample_data.values_as_f32().enumerate() {
            let (x, y) = (index % layer.size.width(), index / layer.size.width());
            if let Some(x) = place(x, shift.x(), window.position.x(), width)
                && let Some(y) = place(y, shift.y(), window.position.y(), height)
            {
                texels[y * width + x][component] = value;
            }
        }
    }
    if !data {
        // An EXR's colours are multiplied by its alpha.
        for [color @ .., alpha] in texels.iter_mut().filter(|texel| texel[3] > 0.0) {
            color.iter_mut().for_each(|channel| *channel /= *alpha);
        }
    }
    Image::new(width, height, 4, texels.as_flattened()).map_err(refused)
}

/// Which channel gives each of red, green, blue and alpha. Those of a layer have names such as
/// `Combined.R`: the plain ones come first, and then the first layer's.
fn rgba_channels(names: &[String]) -> Result<[Option<usize>; 4], Error> {
    let find = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let layers = names.iter().filter_map(|name| name.rfind('.').map(|dot| &name[..=dot]));
    for layer in [""].into_iter().chain(layers) {
        let [r, g, b, a, grey] =
            ["R", "G", "B", "A", "Y"].map(|end| find(&format!("{layer}{end}")));
        if r.is_some() && g.is_some() {
            return Ok([r, g, b, a]);
        } else if grey.is_some() && find(&format!("{layer}X")).is_none() {
            return Ok([grey, grey, grey, a]);
        }
    }
    match names {
        [_] => Ok([Some(0), Some(0), Some(0), None]),
        _ => Err(Error::Image(format!(
            "an EXR needs the channels R, G and B, or Y, or only one, but this has {}",
            names.join(", ").escape_debug()
        ))),
    }
}
