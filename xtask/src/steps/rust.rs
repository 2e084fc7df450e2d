//! The workspace's tests, optimised: that is the code whose bits are promised.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::{self, NATIVE};

pub fn run(sh: &Shell) -> Result<()> {
    // The GPU's tests run on Mesa's lavapipe where there is no other adapter.
    setup::debian(sh, &["mesa-vulkan-drivers", "libvulkan1", "glslang-tools"])?;
    cmd!(sh, "cargo test {NATIVE...} --no-fail-fast").run()?;
    Ok(())
}
