//! Compiles and runs exported text with glslang and naga.

use std::process::Command;

use worley::Grid;
use worley_gpu::wgpu::{self, naga};
use worley_recipe::Language;

use crate::{GPU, download};

/// Runs glslang on a file for each text, and gives the SPIR-V that it wrote, if any.
fn glslang(arguments: &[&str], extension: &str, texts: &[String]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new("glslangValidator");
    for (index, text) in texts.iter().enumerate() {
        std::fs::write(folder.path().join(format!("{index}.{extension}")), text).unwrap();
        command.arg(format!("{index}.{extension}"));
    }
    let output =
        command.args(arguments).current_dir(&folder).output().expect("install glslang-tools");
    assert!(
        output.status.success(),
        "in {:?}:\n{}",
        folder.keep(),
        String::from_utf8_lossy(&output.stdout)
    );
    std::fs::read(folder.path().join("comp.spv")).unwrap_or_default()
}

/// Checks that texts without an entry point compile.
pub fn compile(language: Language, texts: &[String]) {
    let wrapped = |before: &str, after: &str| -> Vec<String> {
        texts.iter().map(|text| format!("{before}\n{text}\n{after}")).collect()
    };
    match language {
        Language::Glsl => {
            for version in ["#version 300 es", "#version 330"] {
                glslang(&[], "frag", &wrapped(version, "void main() {}"));
            }
        }
        Language::Shadertoy => {
            let inputs =
                "#version 300 es\nuniform highp vec3 iResolution;\nuniform highp float iTime;
                uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;";
            let main = "out vec4 shown;\nvoid main() { mainImage(shown, gl_FragCoord.xy); }";
            glslang(&[], "frag", &wrapped(inputs, main));
        }
        Language::Godot => unreachable!("`cargo xtask test godot` asks Godot itself"),
        Language::Hlsl => {
            for text in wrapped("", "[numthreads(1, 1, 1)] void main() {}") {
                glslang(&["-D", "-V", "-Od", "-e", "main"], "comp", &[text]);
            }
        }
        Language::Wgsl => {
            for text in texts {
                let module = naga::front::wgsl::parse_str(text)
                    .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
                let mut validator = naga::valid::Validator::new(
                    naga::valid::ValidationFlags::all(),
                    Default::default(),
                );
                validator
                    .validate(&module)
                    .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
            }
        }
        other => panic!("no compiler is set up for {other:?}"),
    }
}

/// Evaluates `call`, of type `ty`, and then each of `words`, at the samples of a grid.
///
/// The call has the sample as `p`, and may use GLSL's integer vectors. The words are expressions in
/// `result`: floats, or with a `u` in front, integers whose bits to keep.
pub fn run(
    language: Language,
    text: &str,
    [ty, call]: [&str; 2],
    words: &[String],
    grid: &Grid,
) -> Vec<f32> {
    let (dimensions, [width, height]) = (grid.dimensions(), [grid.size()[0], grid.size()[1]]);
    let [vector, integers, bits] = match language {
        Language::Wgsl => ["vec", "vec", "bitcast<u32>"],
        Language::Hlsl => ["float", "int", "asuint"],
        _ => ["vec", "ivec", "floatBitsToUint"],
    };
    let (float, uint) = if language == Language::Wgsl { ("f32", "u32") } else { ("float", "uint") };
    let coordinates = (0..dimensions).map(|axis| {
        let (first, second) = (grid.coordinate(axis, 0), grid.coordinate(axis, 1));
        format!("{first:?} + {float}(id.{}) * {:?}", ["x", "y", "z", "z"][axis], second - first)
    });
    let p = format!("{vector}{dimensions}({})", coordinates.collect::<Vec<_>>().join(", "));
    let call = call.replace("ivec", integers);
    let stores = words.iter().enumerate().map(|(index, word)| {
        let word = word
            .strip_prefix("u ")
            .map_or_else(|| format!("{bits}({word})"), |word| format!("{uint}({word})"));
        format!(
            "words[((id.z * {height}u + id.y) * {width}u + id.x) * {}u + {index}u] = {word};\n",
            words.len()
        )
    });
    let stores: String = stores.collect();
    let body = format!("{vector}{dimensions} p = {p};\n{ty} result = {call};\n{stores}");
    let module = match language {
        Language::Wgsl => {
            let source = format!(
                "{text}@group(0) @binding(0) var<storage, read_write> words: array<u32>;
                @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {{
                let p = {p}; let result = {call}; {stores} }}"
            );
            GPU.device().create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
        }
        Language::Hlsl => spirv_module(
            &["-D", "-V", "-e", "main"],
            format!(
                "{text}RWStructuredBuffer<uint> words : register(u0);
            [numthreads(8, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{ {body} }}"
            ),
        ),
        _ => spirv_module(
            &["-V"],
            format!(
                "#version 310 es\n{text}layout(binding = 0) buffer Words {{ uint words[]; }};
            layout(local_size_x = 8) in;
            void main() {{ uvec3 id = gl_GlobalInvocationID; {body} }}"
            ),
        ),
    };
    dispatch(&module, grid, words.len())
}

#[allow(unsafe_code)]
fn spirv_module(arguments: &[&str], source: String) -> wgpu::ShaderModule {
    let spirv = glslang(arguments, "comp", &[source]);
    let entry =
        wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (8, 1, 1) };
    // SAFETY: glslang made it, and it writes only within the one buffer that `dispatch` binds.
    unsafe {
        GPU.device().create_shader_module_passthrough(wgpu::ShaderModuleDescriptorPassthrough {
            entry_points: vec![entry].into(),
            spirv: Some(spirv.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()),
            ..Default::default()
        })
    }
}

fn dispatch(module: &wgpu::ShaderModule, grid: &Grid, words: usize) -> Vec<f32> {
    let device = GPU.device();
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: false },
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    let entry = wgpu::BindGroupLayoutEntry {
        binding: 0,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty,
        count: None,
    };
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &[entry],
    });
    let layouts = wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&layout)],
        ..Default::default()
    };
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&layouts)),
        module,
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    download(&GPU, grid.len() * words, |encoder, buffer| {
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries,
            }),
            &[],
        );
        let size = grid.size();
        pass.dispatch_workgroups(
            size[0] as u32 / 8,
            size[1] as u32,
            *size.get(2).unwrap_or(&1) as u32,
        );
    })
}
