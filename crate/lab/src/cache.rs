//! Features kept on disk between runs: one file for each kind of extractor.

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
const MAX_FILES: usize = 24;
const EXTENSION: &str = "features";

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
        fs::create_dir_all(folder).with_context(|| {
            format!("cannot make the cache {}; use --cache or --no-cache", folder.display())
        })?;
        write_whole(path, &undertone_core::encode_part(&self.entries))?;

        let mut files: Vec<PathBuf> =
            folder.read_dir()?.flatten().map(|entry| entry.path()).collect();
        let is_ours = |path: &PathBuf| {
            path.extension().is_some_and(|e| e == EXTENSION)
                && path.file_stem().is_some_and(|stem| stem.len() == 2 * size_of::<Key>())
        };
        files.retain(is_ours);
        files.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|facts| facts.modified()).ok())
        });
        // Another run may have removed it first.
        files.iter().skip(MAX_FILES).for_each(|stale| drop(fs::remove_file(stale)));
        Ok(())
    }
}
