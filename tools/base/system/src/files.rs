//! Reading and writing files, with errors that name them.

use anyhow::{Context, Result};
use diagnostics::{Diagnostic, Location};
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

/// The largest source file that any reader accepts.
pub const MAX_SOURCE_BYTES: u64 = 64 << 20;

/// Reads a file that a person wrote. Errors call it `shown_path`. See [`decode_source`].
pub fn read_source(path: &Path, shown_path: &str) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {shown_path}"))?;
    let refuse = |cause: &str| Diagnostic::error(cause).at(Location::new(shown_path, 1, 1)).into();
    if bytes.len() as u64 > MAX_SOURCE_BYTES {
        return Err(refuse(&format!("the file is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20)));
    }
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err(refuse("the file is in UTF-16. Save it as UTF-8."));
    }
    Ok(decode_source(&bytes))
}

/// Drops a byte-order mark and ends every line with `\n`.
///
/// Bytes that are not UTF-8 become U+FFFD, so that a reader can allow them in comments and refuse them elsewhere.
pub fn decode_source(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    text.strip_prefix('\u{feff}').unwrap_or(&text).replace("\r\n", "\n").replace('\r', "\n")
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_json::from_reader(BufReader::new(file)).with_context(|| format!("cannot understand {}", path.display()))
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, serde_json::to_string_pretty(value)? + "\n")
}

/// Writes a file, and the directories that lead to it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    create_parent(path)?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Copies a file, or a directory and all that it holds, following links.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let failure = || format!("cannot copy {} to {}", from.display(), to.display());
    create_parent(to)?;
    if !from.is_dir() {
        return fs::copy(from, to).map(drop).with_context(failure);
    }
    for entry in fs::read_dir(from).with_context(failure)? {
        let entry = entry.with_context(failure)?;
        copy(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}

fn create_parent(path: &Path) -> Result<()> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).with_context(|| format!("cannot create {}", parent.display()))
}

/// Replaces a user's file in one step, keeping its permissions and any link that leads to it.
pub fn replace_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let target = fs::canonicalize(path)?;
        let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
        draft.write_all(contents)?;
        draft.as_file().set_permissions(fs::metadata(&target)?.permissions())?;
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot replace {}", path.display()))
}

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn sha256_of_file(path: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut hasher))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(format!("{:x}", hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_and_line_ends_change_nothing() {
        assert_eq!(decode_source(b"\xef\xbb\xbfa\r\nb\rc\n"), "a\nb\nc\n");
    }

    #[test]
    fn utf_16_and_oversized_files_are_refused_by_name() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let error = || read_source(file.path(), "a/B.tla").unwrap_err().to_string();
        fs::write(file.path(), b"\xff\xfea\0").unwrap();
        assert_eq!(error(), "a/B.tla:1:1: the file is in UTF-16. Save it as UTF-8.");
        file.as_file().set_len(MAX_SOURCE_BYTES + 1).unwrap();
        assert_eq!(error(), "a/B.tla:1:1: the file is larger than the limit of 64 MiB");
    }
}
