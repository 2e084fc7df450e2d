//! The engine has no import cycles: a module imports only from those before it in `lib.rs`.

use std::fs;
use std::path::Path;

/// The text of a module, with all of those inside it.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs")).unwrap(),
    }
}

#[test]
fn modules_import_only_from_those_before_them() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = source(&folder.join("lib"));
    let modules: Vec<&str> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert!(modules.contains(&"plan"));
    for (index, module) in modules.iter().enumerate() {
        let text = source(&folder.join(module));
        for import in text.lines().filter_map(|line| line.trim().strip_prefix("use crate::")) {
            let from = import.split([':', ';']).next().unwrap();
            assert!(modules[..=index].contains(&from), "{module} imports {import}");
        }
    }
}
