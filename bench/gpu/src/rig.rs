//! A device that times work by its own clock.

use std::time::{Duration, Instant};

use wgpu::{BufferUsages, Features};
use worley::Grid;
use worley_gpu::{Gpu, wgpu};

/// Fills between two timestamps, and how many such timings give the median.
const REPEATS: u32 = 8;
const ROUNDS: usize = 9;
/// A GPU slows down while it waits for a shader to compile, and takes this long to recover.
const WARM_UP: Duration = Duration::from_millis(1500);

pub struct Rig {
    pub gpu: Gpu,
    /// Where every timed fill writes.
    pub out: wgpu::Buffer,
}

impl Rig {
    pub fn new(bytes: u64) -> Self {
        let timestamps = Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        let gpu = Gpu::with_features(timestamps).expect("a GPU with timestamps");
        let adapter = gpu.device().adapter_info();
        eprintln!("on {}, driver {}", adapter.name, adapter.driver_info);
        let out = buffer(gpu.device(), bytes, BufferUsages::STORAGE);
        Self { gpu, out }
    }

    /// The median time, in nanoseconds, of what `record` records.
    pub fn time(&self, record: impl Fn(&mut wgpu::CommandEncoder)) -> f64 {
        let (device, queue) = (self.gpu.device(), self.gpu.queue());
        let ty = wgpu::QueryType::Timestamp;
        let stamps =
            device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count: 2 });
        let resolved = buffer(device, 16, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let mapped = buffer(device, 16, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let round = || {
            let mut encoder = device.create_command_encoder(&Default::default());
            record(&mut encoder);
            encoder.write_timestamp(&stamps, 0);
            (0..REPEATS).for_each(|_| record(&mut encoder));
            encoder.write_timestamp(&stamps, 1);
            encoder.resolve_query_set(&stamps, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &mapped, 0, None);
            queue.submit([encoder.finish()]);
            mapped.map_async(wgpu::MapMode::Read, .., |outcome| outcome.expect("the times"));
            device.poll(wgpu::PollType::wait_indefinitely()).expect("the GPU finishes");
            let bytes = mapped.get_mapped_range(..).expect("the times").to_vec();
            mapped.unmap();
            let [start, end] = [0, 1].map(|n| u64::from_le_bytes(bytes.as_chunks().0[n]));
            (end - start) as f64 * f64::from(queue.get_timestamp_period()) / f64::from(REPEATS)
        };
        round();
        let start = Instant::now();
        while start.elapsed() < WARM_UP {
            round();
        }
        let mut times = [(); ROUNDS].map(|()| round());
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    }

    /// Times a shader that writes `value`, an expression in `p`, with a thread for each sample.
    /// It is compiled with the settings that `worley-gpu` uses.
    pub fn time_function(&self, functions: &str, value: &str, grid: &Grid) -> f64 {
        let device = self.gpu.device();
        let (size, step) = (grid.size(), 2.0 * grid.coordinate(0, 0));
        let (axes, width, height) = (&"xyz"[..size.len()], size[0], size[1]);
        let source = format!(
            "{functions}
            @group(0) @binding(0) var<storage, read_write> out: array<f32>;
            @compute @workgroup_size(32, 8) fn fill(@builtin(global_invocation_id) id: vec3u) {{
                let p = ((vec3f(id) + 0.5) * {step:?}).{axes};
                out[(id.z * {height} + id.y) * {width} + id.x] = {value};
            }}"
        );
        let module = wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        };
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: the loops of the plain and of the exported functions all end.
        let module = unsafe { device.create_shader_module_trusted(module, checks) };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: self.out.as_entire_binding() }],
        });
        self.time(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.dispatch_workgroups(
                width as u32 / 32,
                height as u32 / 8,
                *size.get(2).unwrap_or(&1) as u32,
            );
        })
    }
}

fn buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    })
}
