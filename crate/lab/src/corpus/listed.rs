//! Finds the file that a row of `labels.csv` means, though the table came from another system.

use anyhow::{Result, bail};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Finder<'a> {
    folder: &'a Path,
    /// Every file, by its path from the folder in lower case.
    files: OnceCell<BTreeMap<String, Vec<PathBuf>>>,
}

impl<'a> Finder<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, files: OnceCell::new() }
    }

    /// Windows ignores letter case, and its full paths begin with folders that are not here.
    pub fn find(&self, listed: &str) -> Result<PathBuf> {
        let listed = listed.replace('\\', "/");
        let path = self.folder.join(&listed);
        if path.is_file() {
            return Ok(path);
        }
        let wanted = listed.to_lowercase();
        let is_full = wanted.starts_with("//") || wanted.get(1..3) == Some(":/");
        let tails = wanted.match_indices('/').filter(|_| is_full).map(|(at, _)| &wanted[at + 1..]);
        let files = self.files.get_or_init(|| self.list());
        let mut names = [wanted.trim_start_matches("./")].into_iter().chain(tails);
        match names.find_map(|name| files.get(name)).map(Vec::as_slice) {
            Some([only]) => Ok(only.clone()),
            Some(_) => bail!("several files differ from {listed} only in letter case; name one"),
            None => bail!("there is no file {}", path.display()),
        }
    }

    fn list(&self) -> BTreeMap<String, Vec<PathBuf>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for entry in WalkDir::new(self.folder).follow_links(true).into_iter().flatten() {
            if let Ok(own) = entry.path().strip_prefix(self.folder)
                && entry.file_type().is_file()
            {
                let name = own.to_string_lossy().replace('\\', "/").to_lowercase();
                files.entry(name).or_default().push(entry.into_path());
            }
        }
        files
    }
}
