//! Finds a pack: one of those inside the command, or a file.

use anyhow::{Result, ensure};
use std::path::Path;
use undertone_core::{Manifest, Pack};

/// The name and the bytes of each manifest and part in models/.
const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

pub const DEFAULT: &str = "general";

fn bundled(file: &str) -> Option<&'static [u8]> {
    BUNDLED.iter().find(|(name, _)| *name == file).map(|(_, bytes)| *bytes)
}

pub fn load(pack: &Path, models: &[String]) -> Result<Pack> {
    if let Some(json) = bundled(&format!("{}.json", pack.display())) {
        let manifest = Manifest::parse(json)?;
        return Ok(Pack::from_parts(&manifest, &manifest.choose(models)?, bundled)?);
    }
    let names: Vec<&str> =
        BUNDLED.iter().filter_map(|(name, _)| name.strip_suffix(".json")).collect();
    ensure!(
        pack.is_file(),
        "{} is neither a pack file nor one of the bundled packs: {}",
        pack.display(),
        names.join(", ")
    );
    undertone_lab::files::read_pack(pack, models)
}
