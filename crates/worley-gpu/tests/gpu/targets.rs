//! Buffers, textures, a device's limits, and what is refused.

use wgpu::{TextureDimension, TextureFormat, TextureUsages};
use worley::{Grid, Value};
use worley_gpu::{Error, Field, Filler, wgpu};
use worley_recipe::{Recipe, tile};

use crate::{GPU, assert_close, cpu_ids, cpu_values, download, gpu_values, open, pattern};

fn texture(size: [u32; 3], dimension: TextureDimension, format: TextureFormat) -> wgpu::Texture {
    let [width, height, depth_or_array_layers] = size;
    GPU.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 2,
        sample_count: 1,
        dimension,
        format,
        usage: TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// Fills part of a texture of 4-byte texels, 64 of them wide, and reads that part back.
fn through<T: bytemuck::Pod>(
    place: wgpu::TexelCopyTextureInfo,
    field: &Field,
    grid: &Grid,
) -> Vec<T> {
    let (height, depth_or_array_layers) =
        (grid.size()[1] as u32, *grid.size().get(2).unwrap_or(&1) as u32);
    download(&GPU, grid.len(), |encoder, buffer| {
        Filler::new(GPU.device()).fill(encoder, field, grid, place).unwrap();
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(256),
            rows_per_image: Some(height),
        };
        let size = wgpu::Extent3d { width: 64, height, depth_or_array_layers };
        encoder.copy_texture_to_buffer(place, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
    })
}

#[test]
fn fills_a_volume_and_part_of_a_layer_of_a_mip_level() {
    let pattern = pattern("");
    let (volume, grid) = (
        texture([64, 6, 5], TextureDimension::D3, TextureFormat::R32Float),
        Grid::new([64, 6, 5], 0.7),
    );
    let found = through(volume.as_image_copy(), &Field::noise(&pattern, Value::F1), &grid);
    assert_close(&found, &cpu_values(&pattern, Value::F1, &grid), "the volume");

    let (layers, grid) = (
        texture([140, 30, 3], TextureDimension::D2, TextureFormat::R32Uint),
        Grid::new([64, 9], 0.1),
    );
    let place = wgpu::TexelCopyTextureInfo {
        mip_level: 1,
        origin: wgpu::Origin3d { x: 5, y: 3, z: 2 },
        ..layers.as_image_copy()
    };
    assert_eq!(through::<u32>(place, &Field::ids(&pattern), &grid), cpu_ids(&pattern, &grid));
}

#[test]
fn bytes_hold_colours_as_srgb_and_data_as_it_is() {
    let recipe = Recipe::parse("out color = #86603c\nout height = 0.2").unwrap();
    let texture = texture([64, 2, 1], TextureDimension::D2, TextureFormat::Rgba8Unorm);
    let texel = |outputs: &[&str]| {
        through::<[u8; 4]>(
            texture.as_image_copy(),
            &Field::recipe(&recipe, outputs).unwrap(),
            &tile(&[64, 2]),
        )[127]
    };
    assert_eq!(texel(&["color", "height"]), [0x86, 0x60, 0x3C, 51]);
    assert_eq!(texel(&["color"]), [0x86, 0x60, 0x3C, 255]);
    assert_eq!(texel(&["height"]), [51, 51, 51, 255]);
}

#[test]
fn work_past_the_limits_is_split() {
    let small = open(wgpu::Limits {
        max_storage_buffer_binding_size: 4096,
        max_buffer_size: 20_000,
        max_compute_workgroups_per_dimension: 50,
        ..Default::default()
    });
    let pattern = pattern("");
    for size in [[48, 300], [7000, 2], [3, 1999], [52, 9]] {
        let grid = Grid::new(size, 0.1);
        let found = gpu_values(&small, &Field::noise(&pattern, Value::F1), &grid);
        assert_close(&found, &cpu_values(&pattern, Value::F1, &grid), &format!("{size:?}"));
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let (gpu, field) = (open(Default::default()), Field::noise(&pattern(""), Value::F1));
    gpu.device().destroy();
    let outcome = gpu.read(&field, &Grid::new([4, 4], 0.1), &mut [0.0f32; 16]);
    assert!(matches!(outcome, Err(Error::Device(_))), "{outcome:?}");
}

#[test]
fn what_cannot_be_done_is_refused() {
    let (filler, grid) = (Filler::new(GPU.device()), Grid::new([8, 8], 0.1));
    let (f1, flat) = (
        Field::noise(&pattern(""), Value::F1),
        texture([8, 4, 2], TextureDimension::D2, TextureFormat::R32Float),
    );
    let color = Field::recipe(&Recipe::look("mud").unwrap(), &["color"]).unwrap();
    let untouched: Vec<u32> = download(&GPU, 64, |encoder, buffer| {
        let mut refuses = |field: &Field, grid: &Grid, target: worley_gpu::Target, words: &str| {
            let message = filler.fill(encoder, field, grid, target).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        };
        refuses(
            &f1,
            &grid,
            buffer.slice(4..).into(),
            "room for 252 bytes, and the samples take 256",
        );
        refuses(&f1, &grid.with_origin([3e9, 0.0]), buffer.into(), "within ±2e9");
        refuses(&f1, &grid.with_origin([0.0, f64::NAN]), buffer.into(), "not at NaN");
        refuses(
            &Field::noise(&pattern("metric=manhattan"), Value::Edge),
            &grid,
            buffer.into(),
            "euclidean",
        );
        refuses(&Field::noise(&pattern(""), Value::Offset(7)), &grid, buffer.into(), "no axis 7");
        refuses(&color, &Grid::new([1, 1, 1, 1], 0.1), buffer.into(), "2 or 3 dimensions");
        refuses(&f1, &grid, (&flat).into(), "room for [8, 4, 1] samples");
        refuses(&color, &grid, (&flat).into(), "cannot hold 3 floats");
        refuses(&Field::ids(&pattern("")), &grid, (&flat).into(), "R32Uint");
    });
    assert_eq!((untouched, filler.compilations()), (vec![0; 64], 0));
    assert!(GPU.read(&f1, &grid, &mut [0.0f32; 63]).is_err());
}
