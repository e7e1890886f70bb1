//! Packs and reports on disk. Each is written whole or not at all.

use anyhow::{Context, Result};
use std::fs;
use std::io::Write;
use std::path::Path;
use undertone_core::{Error, MAX_PACK_BYTES, Manifest, ModelName, PackContents};

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails now, not after the work, if `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    anyhow::ensure!(!path.is_dir(), "{} is a folder; name a file to write", path.display());
    tempfile::tempfile_in(folder_of(path))
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// A kill or a full disk leaves the old file as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        // Opened as any other file is, so that it gets the usual permissions.
        let mut file =
            tempfile::Builder::new().make_in(folder_of(path), |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes a manifest at `path` and its parts beside it, the manifest last.
pub fn write_split_pack(path: &Path, contents: &PackContents) -> Result<()> {
    for (file, bytes) in &contents.parts {
        write_whole(&folder_of(path).join(file), bytes)?;
    }
    write_whole(path, &contents.manifest_json())
}

/// A one-file pack; or a manifest, with the parts of the models that `names` ask for.
pub fn read_pack(path: &Path, names: &[String]) -> Result<PackContents> {
    let read = || -> Result<PackContents> {
        anyhow::ensure!(fs::metadata(path)?.len() <= MAX_PACK_BYTES as u64, Error::PackTooLarge);
        let bytes = fs::read(path)?;
        if PackContents::is_file(&bytes) {
            return Ok(PackContents::from_file(&bytes)?);
        }
        let manifest = Manifest::parse(&bytes)?;
        let models: Vec<ModelName> = manifest.choose(names)?;
        let part =
            |file: String| Ok((file.clone(), fs::read(folder_of(path).join(&file)).context(file)?));
        let parts = manifest.files(&models)?.into_iter().map(part).collect::<Result<_>>()?;
        Ok(PackContents { manifest, parts })
    };
    read().with_context(|| path.display().to_string())
}
