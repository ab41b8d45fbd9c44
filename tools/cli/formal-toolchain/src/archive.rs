//! Refuses archives that would write, or link, outside the directory they are unpacked in.
//!
//! A mirror holds archives as they came, and nothing is unpacked here. But whatever unpacks them later trusts it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAX_ENTRIES: usize = 1_000_000;
const MAX_LINK_BYTES: u64 = 4096;

struct Entry {
    path: String,
    link: Option<Link>,
}

enum Link {
    /// Its target is relative to the link's directory.
    Symbolic(String),
    /// Its target is relative to the archive's root.
    Hard(String),
}

/// Checks the archive at `path`, whose format follows from `name`. Other kinds of file pass.
pub fn check_entries(path: &Path, name: &str) -> Result<()> {
    check(&list(path, name).context("cannot read the archive")?)
}

fn list(path: &Path, name: &str) -> Result<Vec<Entry>> {
    let is = |suffixes: &[&str]| suffixes.iter().any(|suffix| name.ends_with(suffix));
    let file = BufReader::new(File::open(path)?);
    let mut entries = Vec::new();
    if is(&[".tar.gz", ".tgz", ".crate"]) {
        list_tar(flate2::bufread::MultiGzDecoder::new(file), &mut entries)?;
    } else if is(&[".tar.xz", ".txz"]) {
        list_tar(lzma_rust2::XzReader::new(file, true), &mut entries)?;
    } else if is(&[".tar.zst"]) {
        list_tar(ruzstd::decoding::StreamingDecoder::new(file)?, &mut entries)?;
    } else if is(&[".tar"]) {
        list_tar(file, &mut entries)?;
    } else if is(&[".zip", ".jar", ".whl", ".nupkg", ".conda"]) {
        list_zip(file, is(&[".conda"]), &mut entries)?;
    }
    Ok(entries)
}

fn list_tar(reader: impl Read, entries: &mut Vec<Entry>) -> Result<()> {
    for entry in tar::Archive::new(reader).entries()? {
        let entry = entry?;
        let target = String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()).into_owned();
        let link = match entry.header().entry_type() {
            tar::EntryType::Symlink => Some(Link::Symbolic(target)),
            tar::EntryType::Link => Some(Link::Hard(target)),
            _ => None,
        };
        push(entries, Entry { path: String::from_utf8_lossy(&entry.path_bytes()).into_owned(), link })?;
    }
    Ok(())
}

/// A conda package is a zip file of tar archives, which are all unpacked in one directory.
fn list_zip(file: BufReader<File>, conda: bool, entries: &mut Vec<Entry>) -> Result<()> {
    let mut archive = zip::ZipArchive::new(file)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let mut link = None;
        if entry.is_symlink() {
            link = Some(Link::Symbolic(std::io::read_to_string(entry.take(MAX_LINK_BYTES))?));
        } else if conda && path.ends_with(".tar.zst") {
            list_tar(ruzstd::decoding::StreamingDecoder::new(entry)?, entries)?;
        }
        push(entries, Entry { path, link })?;
    }
    Ok(())
}

fn push(entries: &mut Vec<Entry>, entry: Entry) -> Result<()> {
    ensure!(entries.len() < MAX_ENTRIES, "it has more than {MAX_ENTRIES} entries");
    entries.push(entry);
    Ok(())
}

fn check(entries: &[Entry]) -> Result<()> {
    let symlinks: HashSet<Vec<&str>> = entries
        .iter()
        .filter(|entry| matches!(entry.link, Some(Link::Symbolic(_))))
        .map(|entry| components(&entry.path).collect())
        .collect();
    for Entry { path, link } in entries {
        let escapes = || format!("the archive's entry {path:?} would escape the directory it is unpacked in");
        let mut location: Vec<_> = components(path).collect();
        // Past a link, a path no longer says where it leads.
        let below_link = (0..location.len()).any(|length| symlinks.contains(&location[..length]));
        ensure!(!is_absolute(path) && !location.contains(&"..") && !below_link, escapes());
        let (target, inside) = match link {
            None => continue,
            Some(Link::Symbolic(target)) => {
                location.pop();
                (target, resolve(location, target, &symlinks).is_some())
            }
            // A hard link to a symbolic one would repeat its relative target in another directory.
            Some(Link::Hard(target)) => {
                (target, resolve(Vec::new(), target, &symlinks).is_some_and(|found| !symlinks.contains(&found)))
            }
        };
        ensure!(inside, "{}: it links to {target:?}", escapes());
    }
    Ok(())
}

/// Follows a link's target from `location`, unless it may leave the root.
fn resolve<'a>(mut location: Vec<&'a str>, target: &'a str, symlinks: &HashSet<Vec<&'a str>>) -> Option<Vec<&'a str>> {
    if is_absolute(target) {
        return None;
    }
    // Below a link, `..` leads to the parent of wherever that link goes.
    let mut followed_link = false;
    for component in components(target) {
        if component != ".." {
            location.push(component);
            followed_link |= symlinks.contains(&location);
        } else if followed_link || location.pop().is_none() {
            return None;
        }
    }
    Some(location)
}

/// Splits at either slash: a mirror may be used on Windows, wherever it was filled.
fn components(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|component| !matches!(*component, "" | "."))
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', ..])
}
