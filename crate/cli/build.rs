//! Lists the manifests and parts in models/, for the command to carry inside it.

use std::path::Path;
use std::{env, fs};

fn main() -> std::io::Result<()> {
    let models =
        Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo")).join("../../models");
    println!("cargo::rerun-if-changed={}", models.display());
    let mut entries = Vec::new();
    for entry in fs::read_dir(models)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        if path.extension().is_some_and(|extension| extension == "json" || extension == "bin") {
            entries.push(format!("({name:?}, include_bytes!({path:?}))"));
        }
    }
    entries.sort();
    let list = Path::new(&env::var_os("OUT_DIR").expect("set by cargo")).join("bundled.rs");
    fs::write(list, format!("&[{}]", entries.join(", ")))
}
