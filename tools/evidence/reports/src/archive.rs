//! A run in one `.tar.gz`.
//!
//! Its manifest has each member's digest, which names a damaged one. A seal in the gzip header covers every byte of the
//! file, since gzip and tar leave some unchecked. Neither is a signature.

use crate::run::{self, Run};
use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use flate2::{Compression, GzBuilder};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use system::files;

const SCHEMA_VERSION: u32 = 1;
const MANIFEST: &str = "manifest.json";
const RUN: &str = "run.json";
const MAX_HEADER_BYTES: u64 = 1 << 20;
const MAX_JSON_BYTES: u64 = 1 << 30;

/// The header's comment is this and a digest. That is of the file with zeros in its place.
const SEAL: &str = "rules_formal evidence sha256:";
const SEAL_START: usize = 10 + SEAL.len();
const BLANK_DIGEST: [u8; 64] = [b'0'; 64];

#[derive(Serialize, Deserialize)]
struct Manifest {
    schema_version: u32,
    /// By path.
    sha256: BTreeMap<String, String>,
}

pub enum Opened {
    Intact(Box<Run>),
    /// What is wrong with it.
    Damaged(Vec<String>),
}

/// Also keeps `page`, and each test's log and outputs, for people.
pub fn write(path: &Path, run: &Run, page: &str) -> Result<()> {
    crate::output::write_atomically(path, |file| {
        let header = GzBuilder::new().comment([SEAL.as_bytes(), &BLANK_DIGEST].concat());
        let mut tar = tar::Builder::new(header.write(BufWriter::new(&*file), Compression::default()));
        let mut manifest = Manifest { schema_version: SCHEMA_VERSION, sha256: BTreeMap::new() };
        for (name, bytes) in [(RUN, &serde_json::to_vec(run)?[..]), ("report.html", page.as_bytes())] {
            manifest.sha256.insert(name.to_owned(), files::sha256(bytes));
            append(&mut tar, name, bytes.len() as u64, bytes)?;
        }
        for (label, executions) in &run.executions {
            let files =
                executions.iter().zip(1..).flat_map(|(each, part)| each.files.iter().map(move |file| (part, file)));
            for (part, (name, file)) in files.filter(|(_, (_, file))| file.path.is_file() && file.verify().is_ok()) {
                let name = format!("tests/{}/{part}/{name}", run::directory_of(label));
                let source = File::open(&file.path)?;
                append(&mut tar, &name, source.metadata()?.len(), source)?;
                manifest.sha256.insert(name, files::sha256_of_file(&file.path)?);
            }
        }
        let manifest = serde_json::to_vec_pretty(&manifest)?;
        append(&mut tar, MANIFEST, manifest.len() as u64, &manifest[..])?;
        tar.into_inner()?.finish()?.flush()?;

        let (_, digest) = seal(file)?;
        file.seek(SeekFrom::Start(SEAL_START as u64))?;
        Ok(file.write_all(digest.as_bytes())?)
    })
}

fn append(tar: &mut tar::Builder<impl Write>, name: &str, size: u64, contents: impl Read) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(size);
    header.set_mode(0o644);
    tar.append_data(&mut header, name, contents.take(size))
}

/// The digest that the file's header gives, if it has one, and the true one.
fn seal(file: &mut File) -> io::Result<(Option<Vec<u8>>, String)> {
    file.rewind()?;
    let mut header = Vec::new();
    Read::by_ref(file).take((SEAL_START + BLANK_DIGEST.len()) as u64).read_to_end(&mut header)?;
    let stated = header.split_off(SEAL_START.min(header.len()));
    let mut hasher = Sha256::new_with_prefix(&header).chain_update(BLANK_DIGEST);
    io::copy(file, &mut hasher)?;
    file.rewind()?;
    Ok((header.ends_with(SEAL.as_bytes()).then_some(stated), format!("{:x}", hasher.finalize())))
}

pub fn open(path: &Path) -> Result<Opened> {
    let failure = || format!("cannot read {}", path.display());
    let mut file = File::open(path).with_context(failure)?;
    let (stated, actual) = seal(&mut file).with_context(failure)?;
    let mut damage = Vec::from_iter(match stated {
        None => Some("It has no seal, so it is not as `formal report --archive` wrote it.".to_owned()),
        Some(stated) => (stated != actual.as_bytes()).then(|| "Its bytes do not match its seal.".to_owned()),
    });
    let mut members = Members::default();
    if let Err(error) = members.read(BufReader::new(file)) {
        damage.push(format!("It cannot be unpacked: {error:#}."));
        return Ok(Opened::Damaged(damage));
    }
    match serde_json::from_slice::<Manifest>(&members.manifest) {
        Err(error) => damage.push(format!("Its {MANIFEST} is missing or cannot be understood: {error}.")),
        Ok(Manifest { schema_version, .. }) if schema_version != SCHEMA_VERSION && damage.is_empty() => {
            bail!("{} is of version {schema_version}, and this rules_formal reads {SCHEMA_VERSION}", path.display())
        }
        Ok(manifest) => {
            for (name, digest) in &manifest.sha256 {
                match members.sha256.remove(name) {
                    Some(found) if found == *digest => {}
                    found => {
                        damage.push(format!("{name} {}.", if found.is_some() { "was changed" } else { "is missing" }))
                    }
                }
            }
            damage.extend(
                members.sha256.keys().filter(|name| *name != MANIFEST).map(|name| format!("{name} was added.")),
            );
        }
    }
    if !damage.is_empty() {
        return Ok(Opened::Damaged(damage));
    }
    let run = serde_json::from_slice(&members.run)
        .with_context(|| format!("cannot understand {RUN} in {}", path.display()))?;
    Ok(Opened::Intact(run))
}

/// Like [`open`], where damage is an error.
pub fn read(path: &Path) -> Result<Run> {
    match open(path)? {
        Opened::Intact(run) => Ok(*run),
        Opened::Damaged(damage) => bail!("{} is damaged. {}", path.display(), damage.join(" ")),
    }
}

/// `tar` holds a member's name in memory, however long its header says that it is.
struct Rationed<'a, R> {
    input: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        let too_long = || io::Error::other(format!("a member's header is over {} MiB", MAX_HEADER_BYTES >> 20));
        self.allowance.set(self.allowance.get().checked_sub(count as u64).ok_or_else(too_long)?);
        Ok(count)
    }
}

/// Nothing is unpacked to the disk.
#[derive(Default)]
struct Members {
    sha256: BTreeMap<String, String>,
    manifest: Vec<u8>,
    run: Vec<u8>,
}

impl Members {
    fn read(&mut self, file: impl Read) -> Result<()> {
        let allowance = Cell::new(MAX_HEADER_BYTES);
        for entry in tar::Archive::new(Rationed { input: GzDecoder::new(file), allowance: &allowance }).entries()? {
            let mut entry = entry?;
            allowance.set(entry.size().saturating_add(MAX_HEADER_BYTES));
            if entry.header().entry_type().is_dir() {
                continue;
            }
            let name = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").to_owned();
            let mut hasher = Sha256::new();
            if let Some(kept) =
                [(MANIFEST, &mut self.manifest), (RUN, &mut self.run)].into_iter().find(|kept| kept.0 == name)
            {
                ensure!(
                    entry.size() <= MAX_JSON_BYTES,
                    "{name} is larger than the limit of {} MiB",
                    MAX_JSON_BYTES >> 20
                );
                entry.read_to_end(kept.1)?;
                hasher.update(kept.1);
            }
            io::copy(&mut entry, &mut hasher)?;
            ensure!(
                self.sha256.insert(name.clone(), format!("{:x}", hasher.finalize())).is_none(),
                "it has {name} twice"
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_member(name: &str, size: usize) -> Result<()> {
        let mut archive = tar::Builder::new(GzBuilder::new().write(Vec::new(), Compression::fast()));
        let mut header = tar::Header::new_gnu();
        header.set_size(size as u64);
        archive.append_data(&mut header, name, &vec![0; size][..])?;
        Members::default().read(&archive.into_inner()?.finish()?[..])
    }

    #[test]
    fn a_member_may_be_large_but_its_name_may_not() {
        read_member(&"n".repeat(1000), 2 << 20).unwrap();
        assert_eq!(read_member(&"n".repeat(2 << 20), 1).unwrap_err().to_string(), "a member's header is over 1 MiB");
    }
}
