//! What is kept on disk between runs: a file of features for each extractor, and checkpoints.

use crate::features::Described;
use crate::files::write_whole;
use anyhow::{Context, Result};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Each trained vocabulary or encoder has a file of its own, so the oldest must go.
const MAX_BYTES: u64 = 3_000_000_000;
const EXTENSION: &str = "features";
const CHECKPOINT_EXTENSION: &str = "checkpoint";

pub type Key = [u8; 16];

/// A name for anything that features depend on.
pub fn key(of: &impl Serialize) -> Key {
    let bytes = undertone_core::encode_part(&(
        undertone_core::FEATURE_VERSION,
        env!("CARGO_PKG_VERSION"),
        of,
    ));
    *Sha256::digest(bytes).first_chunk().expect("a hash has 32 bytes")
}

/// Changes when the file does.
pub fn file_key(path: &Path) -> Result<Key> {
    let facts = || -> Result<Key> {
        let facts = fs::metadata(path)?;
        let changed = facts.modified()?.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        Ok(key(&(path.canonicalize()?.as_os_str().as_encoded_bytes(), facts.len(), changed)))
    };
    facts().with_context(|| path.display().to_string())
}

pub struct Cache {
    path: Option<PathBuf>,
    entries: HashMap<Key, Described>,
    changed: bool,
}

impl Cache {
    /// With no `folder` it lasts only as long as the value. An unreadable file is an empty cache.
    pub fn open(folder: Option<&Path>, extractor: Key) -> Self {
        let path =
            folder.map(|folder| folder.join(hex::encode(extractor)).with_extension(EXTENSION));
        let entries =
            path.as_ref().and_then(|path| postcard::from_bytes(&fs::read(path).ok()?).ok());
        Self { path, entries: entries.unwrap_or_default(), changed: false }
    }

    pub fn get(&self, take: &Key) -> Option<&Described> {
        self.entries.get(take)
    }

    pub fn insert(&mut self, take: Key, described: Described) {
        self.entries.insert(take, described);
        self.changed = true;
    }

    pub fn save(&self) -> Result<()> {
        let Some(path) = self.path.as_ref().filter(|_| self.changed) else { return Ok(()) };
        let folder = path.parent().expect("it was joined to a folder");
        make_folder(folder)?;
        write_whole(path, &undertone_core::encode_part(&self.entries))?;
        drop_oldest(folder)
    }
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| {
        format!("cannot make the cache {}; use --cache or --no-cache", folder.display())
    })
}

/// Where a long run keeps its state.
pub fn checkpoint(folder: &Path, run: Key) -> Result<PathBuf> {
    make_folder(folder)?;
    Ok(folder.join(hex::encode(run)).with_extension(CHECKPOINT_EXTENSION))
}

/// Keeps the newest file, and as many more as fit in [`MAX_BYTES`].
fn drop_oldest(folder: &Path) -> Result<()> {
    let is_ours = |path: &PathBuf| {
        path.extension().is_some_and(|e| e == EXTENSION || e == CHECKPOINT_EXTENSION)
            && path.file_stem().is_some_and(|stem| stem.len() == 2 * size_of::<Key>())
    };
    let with_facts = |path: PathBuf| {
        let facts = path.metadata().ok()?;
        Some((facts.modified().ok()?, facts.len(), path))
    };
    let paths = folder.read_dir()?.flatten().map(|entry| entry.path());
    let mut files: Vec<_> = paths.filter(is_ours).filter_map(with_facts).collect();
    files.sort();
    let mut kept_bytes = 0;
    for (_, bytes, path) in files.iter().rev().skip(1) {
        kept_bytes += bytes;
        if kept_bytes > MAX_BYTES {
            // Another run may have removed it first.
            drop(fs::remove_file(path));
        }
    }
    Ok(())
}
