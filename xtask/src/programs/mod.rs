//! The large programs that tests run: the user's own if there is one, or else one that we install.

mod godot;
mod hlsl;

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup;
pub use godot::godot;
pub use hlsl::hlsl_compiler;

pub fn chromium(sh: &Shell) -> Result<PathBuf> {
    // While another step installs it, it is on the PATH and does not yet run.
    let own = setup::lock("debian").map(|_lock| users_own(sh, "chromium"))?;
    if let Some(own) = own {
        return Ok(own);
    }
    setup::debian(sh, &["chromium"])?;
    Ok("/usr/bin/chromium".into())
}

/// The `node_modules` with Dawn, whose package also holds Microsoft's compilers.
pub fn webgpu(sh: &Shell) -> Result<PathBuf> {
    setup::npm(sh, "webgpu", &["webgpu@0.6.2"])
}

/// The program that a variable names, such as `GODOT` for `godot`, or else the one on the PATH.
fn users_own(sh: &Shell, name: &str) -> Option<PathBuf> {
    let on_path = || cmd!(sh, "sh -c 'command -v $0' {name}").read().ok().map(PathBuf::from);
    sh.var_os(name.to_uppercase()).map(PathBuf::from).or_else(on_path)
}

/// Writes a shell script, in which `$here` is the script's own folder.
fn write_script(sh: &Shell, file: &Path, body: &str) -> Result<()> {
    sh.write_file(file, format!("#!/bin/sh\nhere=$(dirname \"$0\")\n{body}\n"))?;
    Ok(cmd!(sh, "chmod +x {file}").quiet().run()?)
}
