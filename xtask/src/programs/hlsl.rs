//! Microsoft's FXC and DXC, under Wine.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{users_own, webgpu, write_script};
use crate::setup;

const LOADER: &str = include_str!("compile_hlsl.c");

/// Wine has a `d3dcompiler_47` of its own, which is not the one to test. It would also offer to
/// download .NET and a browser.
const WINE: &str = r#"export WINEPREFIX="$here/wine" WINEDEBUG=-all WINEDLLOVERRIDES='d3dcompiler_47=n;mscoree,mshtml='"#;

/// The command `fxc` or `dxc`.
pub fn hlsl_compiler(sh: &Shell, name: &str) -> Result<PathBuf> {
    if let Some(own) = users_own(sh, name) {
        return Ok(own);
    }
    setup::debian(sh, &["wine", "wine64", "gcc-mingw-w64-x86-64-win32"])?;
    let package = webgpu(sh)?.join("webgpu");
    let version = sh.read_file(package.join("package.json"))? + WINE + LOADER;
    let folder = setup::tool("hlsl", &version, |folder| {
        let _inside = sh.push_dir(sh.create_dir(folder)?);
        for library in ["d3dcompiler_47.dll", "dxcompiler.dll"] {
            sh.copy_file(package.join("dist/win32-x64").join(library), folder)?;
        }
        cmd!(sh, "x86_64-w64-mingw32-gcc-win32 -municode -x c - -o compile_hlsl.exe -lole32")
            .stdin(LOADER)
            .run()?;
        for name in ["fxc", "dxc"] {
            let run = format!(r#"exec wine "$here/compile_hlsl.exe" {name} "$@""#);
            write_script(sh, &folder.join(name), &format!("{WINE}\n{run}"))?;
        }
        // Wine reports on its first start, which a test would take for a compiler's warning.
        Ok(cmd!(sh, "sh -c").arg(format!("here=$PWD; {WINE}; wineboot --init")).run()?)
    })?;
    Ok(folder.join(name))
}
