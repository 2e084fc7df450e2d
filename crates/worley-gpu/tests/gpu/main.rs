//! Runs the kernels and the exported shaders, and compares them with the CPU.
//!
//! They need an adapter, for which Mesa's lavapipe will do, and `glslangValidator`.

mod compilers;
mod corpus;
mod export;
mod features;
mod likeness;
mod noise;
mod recipes;
mod surface;
mod targets;

use std::sync::LazyLock;

use worley::{Grid, Output, Value, Worley};
use worley_gpu::{Field, Gpu, wgpu};
use worley_recipe::Recipe;

use corpus::pattern;
use likeness::{assert_same_look, cpu_look};

const TOLERANCE: f32 = 1e-4;

static GPU: LazyLock<Gpu> = LazyLock::new(|| open(wgpu::Limits::default()));

fn open(required_limits: wgpu::Limits) -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
    let adapter = adapter.expect("these tests need Vulkan: install mesa-vulkan-drivers");
    let required_features = wgpu::Features::PASSTHROUGH_SHADERS;
    let request =
        wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&request)).unwrap();
    Gpu::on(&device, &queue)
}

fn cpu_values(pattern: &Worley, value: Value, grid: &Grid) -> Vec<f32> {
    let mut values = vec![0.0; grid.len()];
    pattern.fill(grid, value, &mut values).unwrap();
    values
}

fn cpu_ids(pattern: &Worley, grid: &Grid) -> Vec<u32> {
    let mut ids = vec![0; grid.len()];
    pattern.fill_many(grid, &mut [Output::Id(&mut ids)]).unwrap();
    ids
}

fn names(recipe: &Recipe) -> Vec<&str> {
    recipe.outputs().iter().map(|output| output.name.as_str()).collect()
}

fn gpu_values(gpu: &Gpu, field: &Field, grid: &Grid) -> Vec<f32> {
    let mut values = vec![f32::NAN; grid.len() * field.channels()];
    gpu.read(field, grid, &mut values).unwrap();
    values
}

fn strays(found: &[f32], wanted: &[f32], tolerance: f32) -> Vec<(usize, f32, f32)> {
    assert_eq!(found.len(), wanted.len());
    let pairs = found.iter().zip(wanted).enumerate().map(|(index, (&a, &b))| (index, a, b));
    pairs.filter(|(_, a, b)| (a - b).is_nan() || (a - b).abs() > tolerance).collect()
}

#[track_caller]
fn assert_close(found: &[f32], wanted: &[f32], what: &str) {
    let strays = strays(found, wanted, TOLERANCE);
    assert!(strays.is_empty(), "{what}: {} differ, such as {:?}", strays.len(), strays[0]);
}

/// The first bytes of a buffer, after what `record` records has run.
fn download<T: bytemuck::Pod>(
    gpu: &Gpu,
    len: usize,
    record: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Vec<T> {
    use wgpu::BufferUsages as Usage;
    let [storage, mapped] =
        [Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST, Usage::MAP_READ | Usage::COPY_DST]
            .map(|usage| {
                let size = (len * size_of::<T>()) as u64;
                gpu.device().create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size,
                    usage,
                    mapped_at_creation: false,
                })
            });
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    record(&mut encoder, &storage);
    encoder.copy_buffer_to_buffer(&storage, 0, &mapped, 0, None);
    gpu.queue().submit([encoder.finish()]);
    let (sender, receiver) = std::sync::mpsc::channel();
    mapped.map_async(wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
    gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap().unwrap();
    bytemuck::cast_slice(&mapped.get_mapped_range(..).unwrap()).to_vec()
}
