//! `write_corpus FOLDER`: saves the corpus for the tests in `crates/worley-cli/tests/engines`.

mod corpus;

use std::path::PathBuf;
use std::{env, fs, io};

use worley_recipe::Language;

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).expect("a folder to write to"));
    for (name, shader) in corpus::shaders() {
        for language in [Language::Godot, Language::Hlsl, Language::Wgsl] {
            let file = folder.join(&name).with_extension(language.extension());
            fs::write(file, shader.source(language))?;
        }
    }
    Ok(())
}
