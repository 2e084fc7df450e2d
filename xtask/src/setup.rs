//! Installs what a step needs, unless it is there already.
//!
//! Everything but Debian's packages and rustup's targets goes under `target/tools`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

/// What native builds take. With one set of packages they have one set of features, so that steps
/// share what is built. The wasm crate would add features to `syn` and `serde` that the wheel lacks,
/// and the wheel would then build the engine and wgpu all over again.
pub const NATIVE: [&str; 4] = ["--release", "--workspace", "--exclude", "worley-wasm"];

fn tools() -> Result<PathBuf> {
    let tools = crate::root().join("target/tools");
    fs::create_dir_all(&tools)?;
    Ok(if tools.is_symlink() { tools.canonicalize()? } else { tools })
}

/// Keeps other steps from installing `name`, until the result is dropped.
pub fn lock(name: &str) -> Result<File> {
    let file = File::create(tools()?.join(format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}

/// Returns the folder `target/tools/NAME`, after `install` has filled it if need be.
///
/// It is installed afresh whenever `version` changes, or if the last attempt didn't finish.
pub fn tool(
    name: &str,
    version: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let _lock = lock(name)?;
    let folder = tools()?.join(name);
    let stamp = folder.join("installed-version");
    if fs::read_to_string(&stamp).ok().as_deref() != Some(version) {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        install(&folder).with_context(|| format!("could not install {name}"))?;
        fs::write(stamp, version)?;
    }
    Ok(folder)
}

/// Returns a Python that has the tools of `xtask/requirements.txt`. Run them with `-m`.
pub fn python(sh: &Shell) -> Result<PathBuf> {
    python_with(sh, "python", &sh.read_file(crate::root().join("xtask/requirements.txt"))?)
}

/// Returns the Python of the tool `name`, an environment with these lines of pip's requirements.
pub fn python_with(sh: &Shell, name: &str, requirements: &str) -> Result<PathBuf> {
    let (system, inside) =
        if cfg!(windows) { ("python", "Scripts/python") } else { ("python3", "bin/python") };
    let venv = tool(name, requirements, |venv| {
        if !succeeds(cmd!(sh, "{system} -c 'import ensurepip'")) {
            debian(sh, &["python3-venv"])?;
        }
        cmd!(sh, "{system} -m venv {venv}").run()?;
        let (python, file) = (venv.join(inside), venv.join("requirements.txt"));
        sh.write_file(&file, requirements)?;
        let pip = cmd!(sh, "{python} -m pip install --quiet --disable-pip-version-check");
        Ok(pip.arg("--requirement").arg(file).run()?)
    })?;
    Ok(venv.join(inside))
}

/// Installs `packages` from npm as the tool `name`, and returns their `node_modules`.
pub fn npm(sh: &Shell, name: &str, packages: &[&str]) -> Result<PathBuf> {
    let prefix = tool(name, &packages.join(" "), |prefix| {
        let install =
            cmd!(sh, "npm install --no-audit --no-fund --no-package-lock --prefix {prefix}");
        Ok(install.args(packages).run()?)
    })?;
    Ok(prefix.join("node_modules"))
}

/// Builds the `worley` command, and returns its path.
pub fn worley(sh: &Shell) -> Result<PathBuf> {
    cmd!(sh, "cargo build {NATIVE...} --features worley/rayon --bin worley").run()?;
    Ok(release_folder(sh).join(format!("worley{}", std::env::consts::EXE_SUFFIX)))
}

/// Where `cargo build --release` puts what it builds.
pub fn release_folder(sh: &Shell) -> PathBuf {
    crate::root().join(sh.var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join("release")
}

/// What must go before a command that needs root.
pub fn sudo(sh: &Shell) -> Result<Option<&'static str>> {
    Ok((cmd!(sh, "id -u").read()? != "0").then_some("sudo"))
}

/// Installs those of Debian's `packages` that are missing.
pub fn debian(sh: &Shell, packages: &[&str]) -> Result<()> {
    let installed = |package: &str| {
        let query = cmd!(sh, "dpkg-query --status {package}").ignore_stderr().read();
        query.is_ok_and(|status| status.contains("Status: install ok installed"))
    };
    let missing: &[&str] = &packages.iter().copied().filter(|p| !installed(p)).collect::<Vec<_>>();
    if missing.is_empty() {
        return Ok(());
    }
    let advice = format!(
        "this step needs Debian or Ubuntu, with `apt-get install {}` run as root",
        missing.join(" ")
    );
    ensure!(succeeds(cmd!(sh, "apt-get --version")), "{advice}");
    let (sudo, _lock) = (sudo(sh)?, lock("debian")?);
    let apt = |arguments: &[&str]| {
        let options = ["-qq", "-o", "DPkg::Lock::Timeout=300"];
        cmd!(sh, "env {sudo...} env DEBIAN_FRONTEND=noninteractive apt-get {options...}")
            .args(arguments)
            .run()
    };
    apt(&["update"])
        .and_then(|()| apt(&[&["install", "--no-install-recommends"], missing].concat()))
        .context(advice)
}

/// Returns a `cargo` command that can build for `target`. The caller adds `--target`.
pub fn cargo_for<'a>(sh: &'a Shell, target: &str) -> Result<Cmd<'a>> {
    let _lock = lock("rustup")?;
    let libraries = cmd!(sh, "rustc --print target-libdir --target {target}").read()?;
    if !Path::new(&libraries).exists() {
        cmd!(sh, "rustup target add {target}").run()?;
    }
    Ok(cmd!(sh, "cargo"))
}

/// Installs `packages` from conda-forge as the tool `name`, and returns their `bin` folder.
pub fn conda(sh: &Shell, name: &str, packages: &[&str]) -> Result<PathBuf> {
    let prefix = tool(name, &packages.join(" "), |prefix| {
        ensure!(succeeds(cmd!(sh, "micromamba --version")), "micromamba is not on the PATH");
        let create = cmd!(sh, "micromamba create --yes --quiet --prefix {prefix}");
        Ok(create.args(["--channel", "conda-forge"]).args(packages).run()?)
    })?;
    Ok(prefix.join("bin"))
}

pub fn succeeds(command: Cmd) -> bool {
    command.quiet().ignore_stdout().ignore_stderr().run().is_ok()
}
