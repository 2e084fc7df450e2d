//! Wraps an exported shader in a compute entry point.

use wgpu::{TextureDimension, TextureFormat};
use worley::Grid;
use worley_recipe::{Language, Shader};

use crate::field::{Channel, Kind, Source};
use crate::plan::Plan;
use crate::target::Store;
use crate::{Error, Field, Target};

/// All that decides a pipeline's code, and the uniforms to run it with.
pub(crate) struct Kernel {
    pub shader: Shader,
    pub plan: Plan,
    pub store: Store,
    channels: Vec<Channel>,
    dimensions: usize,
    is_recipe: bool,
}

impl Kernel {
    pub fn new(field: &Field, grid: &Grid, target: &Target) -> Result<Self, Error> {
        let (dimensions, plan) = (grid.dimensions(), Plan::new(field, grid));
        let (shader, channels) = field.shader(dimensions)?;
        let shader = match plan.tile {
            Some(tile) => shader.with_tile(tile),
            None => shader.with_uniforms(),
        };
        let store = match target.store(grid, &channels)? {
            Store::Quads if plan.samples_per_thread()[0] != 4 => Store::Words,
            store => store,
        };
        Ok(Self {
            shader,
            plan,
            store,
            channels,
            dimensions,
            is_recipe: matches!(field.source, Source::Recipe(..)),
        })
    }

    pub fn shares_code_with(&self, other: &Self) -> bool {
        (self.plan, self.store, &self.channels) == (other.plan, other.store, &other.channels)
            && self.shader.shares_source_with(&other.shader)
    }

    pub fn compile(&self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        let label = Some("worley");
        let source = wgpu::ShaderSource::Wgsl(self.source().into());
        // A counter in every loop would keep the driver from unrolling the search.
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: false,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: every loop ends. They run over a limited number of layers of cells, over counts
        // that `Settings` has checked, or while a Poisson term or a set of bits shrinks to zero.
        // A scatter walks a limited box of cells, and a density and `spaced` a tree of limited depth.
        #[allow(unsafe_code)]
        let module = unsafe {
            device.create_shader_module_trusted(
                wgpu::ShaderModuleDescriptor { label, source },
                checks,
            )
        };
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&self.layout(device)),
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// It is spelled out since one that wgpu derives would lack an image that the shader turns out
    /// not to read.
    fn layout(&self, device: &wgpu::Device) -> wgpu::PipelineLayout {
        use wgpu::{BindingType, BufferBindingType, TextureViewDimension};
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let image = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        let out = match self.store {
            Store::Words | Store::Quads => buffer(BufferBindingType::Storage { read_only: false }),
            Store::Texels(format, dimension) => BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format,
                view_dimension: match dimension {
                    TextureDimension::D3 => TextureViewDimension::D3,
                    _ => TextureViewDimension::D2,
                },
            },
        };
        let uniforms = (0, buffer(BufferBindingType::Uniform));
        let images = self.shader.images().into_iter().map(|it| (it.binding, image));
        let groups = [[uniforms].into_iter().chain(images).collect(), vec![uniforms, (1, out)]];
        let [exported, own] = groups.map(|group| {
            let visibility = wgpu::ShaderStages::COMPUTE;
            let entry =
                |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries = &group.into_iter().map(entry).collect::<Vec<_>>();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        });
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&exported), Some(&own)],
            ..Default::default()
        })
    }

    fn source(&self) -> String {
        let (axes, [x, y, z]) = (&"xyzw"[..self.dimensions], self.plan.threads);
        let position = format!("at.cell.{axes}, fraction(at).{axes}");
        let call = match self.plan.tile {
            _ if self.is_recipe => {
                format!("worley_look(coordinates(at).{axes}, piece.phase, worley_defaults())")
            }
            Some(_) => format!("worley_tile({position}, piece.pitch.{axes}, worley_defaults())"),
            None => format!("worley_cells_at({position}, worley_defaults())"),
        };
        let [columns, rows, slices] = self.plan.samples_per_thread();
        format!(
            "{}\n{}
            @group(1) @binding(1) {};

            @compute @workgroup_size({x}, {y}, {z})
            fn fill(@builtin(global_invocation_id) thread: vec3u) {{
                let first = thread * vec3u({columns}, {rows}, {slices});
                if any(first >= piece.size) {{
                    return;
                }}
                let at = locate(first);
                let result = {call};
                {}
            }}",
            self.shader.source(Language::Wgsl),
            include_str!("kernel.wgsl"),
            self.destination(),
            self.stores(),
        )
    }

    fn destination(&self) -> String {
        match self.store {
            Store::Words => "var<storage, read_write> out: array<u32>".into(),
            Store::Quads => "var<storage, read_write> out: array<vec4u>".into(),
            Store::Texels(format, dimension) => {
                let axes = if dimension == TextureDimension::D3 { 3 } else { 2 };
                format!("var out: texture_storage_{axes}d<{format:?}, write>").to_lowercase()
            }
        }
    }

    /// The statements that write each of a thread's samples, unless it lies past the grid's edge.
    fn stores(&self) -> String {
        let [columns, rows, slices] = self.plan.samples_per_thread();
        let samples =
            (0..columns * rows * slices).step_by(if self.store == Store::Quads { 4 } else { 1 });
        let store = |n: usize| {
            let (x, y, z) = (n % columns, n / columns % rows, n / (columns * rows));
            format!(
                "{{ let sample = first + vec3u({x}, {y}, {z}); if all(sample < piece.size) {{ {} }} }}\n",
                self.write(n)
            )
        };
        samples.map(store).collect()
    }

    fn write(&self, n: usize) -> String {
        let word =
            |n: usize, channel: &Channel| format!("bitcast<u32>({})", self.value(n, channel));
        match self.store {
            Store::Words => {
                let first = format!("piece.word + sample_number(sample) * {}", self.channels.len());
                let channels = self.channels.iter().enumerate();
                channels
                    .map(|(index, channel)| {
                        format!("out[{first} + {index}] = {};", word(n, channel))
                    })
                    .collect()
            }
            Store::Quads => {
                let words =
                    [0, 1, 2, 3].map(|column| word(n + column, &self.channels[0])).join(", ");
                format!("out[quad_number(first, sample - first)] = vec4u({words});")
            }
            Store::Texels(format, dimension) => {
                let is_bytes =
                    matches!(format, TextureFormat::Rgba8Unorm | TextureFormat::Bgra8Unorm);
                let parts = self.channels.iter().map(|channel| match channel.kind {
                    Kind::Light if is_bytes => format!("encode_srgb({})", self.value(n, channel)),
                    _ => self.value(n, channel),
                });
                let parts = parts.collect::<Vec<_>>().join(", ");
                let texel = match self.channels.len() {
                    1 => format!("vec4(vec3({parts}), 1)"),
                    2 => format!("vec4({parts}, 0, 1)"),
                    3 => format!("vec4({parts}, 1)"),
                    _ => format!("vec4({parts})"),
                };
                let axes = if dimension == TextureDimension::D3 { "xyz" } else { "xy" };
                format!("textureStore(out, (piece.texel + sample).{axes}, {texel});")
            }
        }
    }

    fn value(&self, n: usize, Channel { member, .. }: &Channel) -> String {
        match self.plan.tile {
            _ if self.is_recipe => format!("nan_to_zero(result.{member})"),
            Some(_) => format!("result.s{n}.{member}"),
            None => format!("result.{member}"),
        }
    }
}
