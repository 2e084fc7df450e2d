use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::mpsc;

use wgpu::{BufferUsages, ErrorFilter};
use worley::Grid;

use crate::piece::{MAX_SIDE, pieces};
use crate::{Error, Field, Filler};

/// The most that one submission reads back. It also keeps each well short of a driver's timeout.
const BATCH_BYTES: u64 = 16 << 20;

/// A device, for computing fields and reading them back. Threads may share one.
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    filler: Filler,
}

/// Opens a GPU, computes `field` on `grid`, and reads it back: x fastest, channels interleaved.
/// For ids, and for more than one call, use a [`Gpu`].
pub fn read(field: &Field, grid: &Grid) -> Result<Vec<f32>, Error> {
    let (len, mut values) = (grid.len().saturating_mul(field.channels()), Vec::new());
    let too_large =
        |_| Error::Target(format!("a grid of {:?} does not fit in memory", grid.size()));
    values.try_reserve_exact(len).map_err(too_large)?;
    values.resize(len, 0.0);
    Gpu::new()?.read(field, grid, &mut values)?;
    Ok(values)
}

/// Samples on their way back.
struct Batch {
    buffer: wgpu::Buffer,
    first_byte: usize,
    submission: Option<wgpu::SubmissionIndex>,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

fn failed(reason: impl Display) -> Error {
    Error::Device(reason.to_string())
}

impl Gpu {
    /// Opens the fastest adapter. The variable `WGPU_BACKEND` narrows the choice.
    pub fn new() -> Result<Self, Error> {
        Self::with_features(wgpu::Features::empty())
    }

    /// Like [`new`](Self::new), with features for your own work on its [`device`](Self::device).
    pub fn with_features(required_features: wgpu::Features) -> Result<Self, Error> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let adapter = instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference,
            ..Default::default()
        });
        let adapter =
            pollster::block_on(adapter).map_err(|error| Error::NoAdapter(error.to_string()))?;
        let request = wgpu::DeviceDescriptor {
            required_features,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&request)).map_err(failed)?;
        Ok(Self::on(&device, &queue))
    }

    /// Works on a device that you opened.
    pub fn on(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { device: device.clone(), queue: queue.clone(), filler: Filler::new(device) }
    }

    /// The device that it works on.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// That device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Computes `field` on `grid` and waits for it: x fastest, channels interleaved. `T` is `f32`,
    /// or `u32` for ids.
    pub fn read<T: bytemuck::Pod>(
        &self,
        field: &Field,
        grid: &Grid,
        out: &mut [T],
    ) -> Result<(), Error> {
        let needed = grid.len().saturating_mul(field.channels());
        if out.len() != needed || size_of::<T>() != 4 {
            let (len, bits) = (out.len(), 8 * size_of::<T>());
            return Err(Error::Target(format!(
                "the samples are {needed} numbers of 32 bits, not {len} of {bits}"
            )));
        }
        let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let mut outcome = self.read_bytes(field, grid, bytemuck::cast_slice_mut(out));
        for scope in scopes.into_iter().rev() {
            if let Some(error) = pollster::block_on(scope.pop()) {
                outcome = Err(failed(error));
            }
        }
        outcome
    }

    /// Copies each batch out while the GPU works on the next.
    fn read_bytes(&self, field: &Field, grid: &Grid, out: &mut [u8]) -> Result<(), Error> {
        let sample_bytes = 4 * field.channels().max(1);
        let most = BATCH_BYTES.min(self.device.limits().max_buffer_size) as usize / sample_bytes;
        let mut pending = VecDeque::new();
        for piece in pieces(grid, most, MAX_SIDE) {
            pending.push_back(self.submit(
                field,
                &piece.of(grid),
                piece.first * sample_bytes,
                piece.samples() * sample_bytes,
            )?);
            if pending.len() == 2 {
                pending.pop_front().into_iter().try_for_each(|batch| self.collect(batch, out))?;
            }
        }
        pending.into_iter().try_for_each(|batch| self.collect(batch, out))
    }

    fn submit(
        &self,
        field: &Field,
        grid: &Grid,
        first_byte: usize,
        bytes: usize,
    ) -> Result<Batch, Error> {
        let [storage, buffer] = [
            BufferUsages::STORAGE | BufferUsages::COPY_SRC,
            BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        ]
        .map(|usage| {
            let size = bytes as u64;
            self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("worley"),
                size,
                usage,
                mapped_at_creation: false,
            })
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.filler.fill(&mut encoder, field, grid, &storage)?;
        encoder.copy_buffer_to_buffer(&storage, 0, &buffer, 0, None);
        let submission = self.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            sender.send(outcome).unwrap_or_default()
        });
        Ok(Batch { buffer, first_byte, submission, mapped })
    }

    fn collect(&self, batch: Batch, out: &mut [u8]) -> Result<(), Error> {
        let mut submission_index = batch.submission;
        // Another thread's submission may have slipped in ahead of the request to map.
        let mapped = loop {
            self.device
                .poll(wgpu::PollType::Wait {
                    submission_index: submission_index.take(),
                    timeout: None,
                })
                .map_err(failed)?;
            match batch.mapped.try_recv() {
                Err(mpsc::TryRecvError::Empty) => std::thread::yield_now(),
                outcome => break outcome.is_ok_and(|mapped| mapped.is_ok()),
            }
        };
        if !mapped {
            return Err(failed("it was lost before it finished"));
        }
        let bytes = batch.buffer.get_mapped_range(..).map_err(failed)?;
        out[batch.first_byte..][..bytes.len()].copy_from_slice(&bytes);
        Ok(())
    }
}
