//! Godot 4, which Debian has only in its testing suite.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{users_own, write_script};
use crate::setup;

const SUITE: &str = "forky";
const PACKAGES: [&str; 5] =
    ["godot", "mesa-vulkan-drivers", "libgl1-mesa-dri", "libgl1", "libvulkan1"];

/// Runs Godot through its own system's loader and libraries. Unlike `chroot`, that needs no root,
/// and leaves the tests' files and the X server in reach.
const LAUNCHER: &str = r#"libraries=$(echo "$here"/root/usr/lib/*-linux-gnu)
export VK_DRIVER_FILES="$here/root/usr/share/vulkan/icd.d/lvp_icd.json"
exec "$libraries"/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$here/root/usr/bin/godot" "$@""#;

pub fn godot(sh: &Shell) -> Result<PathBuf> {
    if let Some(own) = users_own(sh, "godot") {
        return Ok(own);
    }
    let folder = setup::tool("godot", &format!("{SUITE} {PACKAGES:?} {LAUNCHER}"), |folder| {
        setup::debian(sh, &["debootstrap", "debian-archive-keyring"])?;
        let (root, sudo) = (folder.join("root"), setup::sudo(sh)?);
        sh.create_dir(&root)?;
        // The mirror that apt uses. Ubuntu has none for Debian, and gets debootstrap's default.
        let mirrors =
            cmd!(sh, "apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'").read()?;
        let mirror = mirrors.lines().next().unwrap_or_default();
        // An old debootstrap doesn't know the suite's name, but every suite has the same script.
        let script = "/usr/share/debootstrap/scripts/sid";
        cmd!(sh, "env {sudo...} debootstrap --variant=minbase {SUITE} {root} {mirror} {script}")
            .ignore_stdout()
            .run()?;
        let apt = "DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends";
        cmd!(sh, "env {sudo...} chroot {root} env")
            .args(apt.split(' '))
            .args(PACKAGES)
            .ignore_stdout()
            .run()?;
        // So that `cargo clean` can remove it.
        cmd!(sh, "env {sudo...} chown --recursive --reference={folder} {root}").run()?;
        write_script(sh, &folder.join("godot"), LAUNCHER)
    });
    Ok(folder.context("set GODOT to a Godot 4 of your own")?.join("godot"))
}
