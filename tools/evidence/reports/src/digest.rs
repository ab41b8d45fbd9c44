//! Bazel's digests of files. Build events do not name the hash function, which `--digest_function` chooses.

use anyhow::{Context, Result, bail};
use sha2::Digest;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Whether any function with digests of that length gives `digest` for the file.
pub fn is_of_file(digest: &str, path: &Path) -> Result<bool> {
    Ok(match digest.len() {
        40 => hex::<sha1::Sha1>(path)? == digest,
        64 => {
            hex::<sha2::Sha256>(path)? == digest
                || fed(blake3::Hasher::new(), path)?.finalize().to_hex().as_str() == digest
        }
        96 => hex::<sha2::Sha384>(path)? == digest,
        128 => hex::<sha2::Sha512>(path)? == digest,
        _ => bail!("Bazel's digest `{digest}` of {} is not SHA-1, SHA-2 or BLAKE3", path.display()),
    })
}

/// The digest in `bytestream://HOST/INSTANCE/blobs/FUNCTION/DIGEST/SIZE`, which may lack the instance and the function.
pub fn in_address(uri: &str) -> Option<&str> {
    uri.strip_prefix("bytestream://")?.rsplit_once("/blobs/")?.1.rsplit('/').nth(1)
}

fn hex<Hasher: Digest + Write>(path: &Path) -> Result<String> {
    Ok(fed(Hasher::new(), path)?.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

fn fed<Hasher: Write>(mut hasher: Hasher, path: &Path) -> Result<Hasher> {
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut hasher))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(hasher)
}
