//! Reads a `labels.csv` as spreadsheets save it and people type it.

use super::Row;
use super::listed::Finder;
use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use std::collections::BTreeMap;
use std::path::Path;
use undertone_core::canonical_label;

const MAX_MEGABYTES: u64 = 50;

/// "Age group" is `age_group`.
pub fn column_name(text: &str) -> String {
    text.to_lowercase()
        .split([' ', '\u{a0}', '_', '-'])
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

pub fn read(path: &Path, folder: &Path) -> Result<Vec<Row>> {
    ensure!(path.metadata()?.len() <= MAX_MEGABYTES * 1_000_000, "it is over {MAX_MEGABYTES} MB");
    let bytes = std::fs::read(path)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "it is not UTF-8 text; save it as \"CSV UTF-8\"");
    let (names, records) = [b',', b';', b'\t']
        .into_iter()
        .find_map(|delimiter| below_header(&text, delimiter))
        .context("no row names the columns \"file\" and \"emotion\"")?;
    if let Some(name) = (0..names.len())
        .find_map(|i| names[..i].iter().find(|name| !name.is_empty() && **name == names[i]))
    {
        bail!("two columns are named \"{name}\"");
    }

    let mut lines_by_file = BTreeMap::new();
    let (mut rows, finder) = (Vec::new(), Finder::new(folder));
    for record in records.iter().filter(|record| !record.iter().all(str::is_empty)) {
        let line = record.position().map_or(0, |position| position.line());
        let row = read_row(&names, record, &finder).with_context(|| format!("line {line}"))?;
        if let Some(first) = lines_by_file.insert(row.path.clone(), line) {
            bail!("lines {first} and {line} both list {}; keep one", row.path.display());
        }
        rows.push(row);
    }
    ensure!(!rows.is_empty(), "it lists no clips");
    Ok(rows)
}

/// The header's names and the records below it, if `delimiter` gives a header at all.
fn below_header(text: &str, delimiter: u8) -> Option<(Vec<String>, Vec<StringRecord>)> {
    let reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes());
    let mut records = reader
        .into_records()
        .map(|record| record.expect("text in memory, with rows of any length, always parses"));
    let is_header = |names: &Vec<String>| {
        ["file", "emotion"].iter().all(|needed| names.iter().any(|name| name == needed))
    };
    let names =
        records.by_ref().map(|record| record.iter().map(column_name).collect()).find(is_header)?;
    Some((names, records.collect()))
}

fn read_row(names: &[String], record: &StringRecord, finder: &Finder) -> Result<Row> {
    ensure!(
        record.iter().skip(names.len()).all(str::is_empty),
        "it has more values than the header has columns; put quotes around a value that holds the separator"
    );
    let values = record.iter().chain(std::iter::repeat(""));
    let mut columns: BTreeMap<String, String> =
        names.iter().cloned().zip(values.map(str::to_owned)).collect();
    for needed in ["file", "emotion"] {
        ensure!(!columns[needed].is_empty(), "its {needed} is empty");
    }
    columns.insert("emotion".into(), canonical_label(&columns["emotion"]));
    Ok(Row { path: finder.find(&columns["file"])?, columns })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows_of(table: &[u8]) -> Result<Vec<String>> {
        let folder = tempfile::tempdir()?;
        std::fs::create_dir(folder.path().join("día"))?;
        for file in ["a.wav", "día/b.wav"] {
            std::fs::write(folder.path().join(file), "")?;
        }
        let path = folder.path().join("labels.csv");
        std::fs::write(&path, table)?;
        let show = |row: &Row| {
            format!(
                "{} {} {}",
                row.path.strip_prefix(&folder).unwrap().display(),
                row.columns["emotion"],
                row.columns["age_group"]
            )
        };
        Ok(read(&path, folder.path())?.iter().map(show).collect())
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let tabs =
            "\u{feff}file\temotion\tage_group\r\na.wav\tanger\tchild\r\ndía/b.wav\tsadness\t\r\n";
        let utf16: Vec<u8> = tabs.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for table in [
            "file,emotion,age_group\na.wav,anger,child\ndía/b.wav,sadness,\n".as_bytes(),
            "Class 4, spring;;\n\nFile ; EMOTION;Age group;;\n a.wav;Angry;child;;\n;;\ndía\\b.wav;\"sad\"".as_bytes(),
            "file,emotion,age_group\nA.WAV,anger,child\nC:\\Users\\Clips\\Día\\b.wav,sad".as_bytes(),
            tabs.as_bytes(),
            &utf16,
        ] {
            assert_eq!(rows_of(table).unwrap(), ["a.wav anger child", "día/b.wav sadness "]);
        }
    }

    #[test]
    fn a_faulty_table_is_refused_with_its_cause() {
        for (table, cause) in [
            (&b"name,feeling\na.wav,sad"[..], "no row names the columns"),
            (b"file,emotion\n", "lists no clips"),
            (b"file,emotion\na.wav,sad\nc.wav,sad", "line 3: there is no file"),
            (b"file,emotion\na.wav,", "line 2: its emotion is empty"),
            (b"file,emotion\na.wav,sad,angry", "line 2: it has more values"),
            (b"file,emotion\na.wav,sad\na.wav,joy", "lines 2 and 3 both list"),
            (b"file,emotion,Emotion\na.wav,sad,joy", "two columns are named"),
            (b"file,emotion\nd\xeda/b.wav,sad", "not UTF-8"),
        ] {
            let message = format!("{:#}", rows_of(table).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
    }
}
