//! Reads the pins: `toolchains/pins.json` for tools, and `Cargo.lock` for the crates that our own tools are built from.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::paths;

const BUILT_IN_PINS: &str = include_str!("../../../../toolchains/pins.json");
const BUILT_IN_LOCK: &str = include_str!("../../../Cargo.lock");
const MAX_BYTES: u64 = 16 << 20;

/// The tool name under which the crates are chosen.
pub const CRATES: &str = "crates";
/// The platform of a file that serves every platform.
pub const ANY_PLATFORM: &str = "any";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// The makers' own downloads
    Upstream,
    /// Substitutes from package registries
    Packages,
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Upstream => "upstream",
            Self::Packages => "packages",
        })
    }
}

/// Where a file can be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Urls(Vec<String>),
    Package(Package),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Package {
    /// `group:artifact:version`
    Maven(String),
    /// `name=version=build`, on conda-forge
    Conda(String),
    /// `name==version`
    Pypi(String),
    /// `name@version`
    Nuget(String),
    /// `name@version`
    Npm(String),
    Crate {
        name: String,
        version: String,
    },
}

/// One file of one tool.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "RawPin")]
pub struct Pin {
    pub tool: String,
    pub version: String,
    pub profile: Profile,
    pub platform: String,
    /// A plain file name, never a path.
    pub file: String,
    pub sha256: String,
    pub source: Source,
}

#[derive(Deserialize)]
struct RawPin {
    tool: String,
    version: String,
    profile: Profile,
    platform: String,
    file: String,
    sha256: String,
    #[serde(default)]
    urls: Vec<String>,
    maven: Option<String>,
    conda: Option<String>,
    pypi: Option<String>,
    nuget: Option<String>,
    npm: Option<String>,
}

impl TryFrom<RawPin> for Pin {
    type Error = anyhow::Error;

    fn try_from(raw: RawPin) -> Result<Self> {
        let RawPin { tool, version, profile, platform, file, sha256, urls, maven, conda, pypi, nuget, npm } = raw;
        check_file(&file, &sha256)?;
        for name in [&maven, &conda, &pypi, &nuget, &npm].into_iter().flatten() {
            // It becomes an argument of a client, which must not take it for an option.
            let is_name = name.trim_start_matches('@').starts_with(|c: char| c.is_ascii_alphanumeric());
            ensure!(is_name, "{file}: {name:?} is not a package's name");
        }
        for url in &urls {
            let parsed = reqwest::Url::parse(url).map_err(|error| anyhow!("{file}: a URL is invalid: {error}"))?;
            ensure!(matches!(parsed.scheme(), "http" | "https"), "{file}: URLs must start with http:// or https://");
        }
        let packages = [
            maven.map(Package::Maven),
            conda.map(Package::Conda),
            pypi.map(Package::Pypi),
            nuget.map(Package::Nuget),
            npm.map(Package::Npm),
        ];
        let mut sources = packages.into_iter().flatten().map(Source::Package).collect::<Vec<_>>();
        sources.extend((!urls.is_empty()).then_some(Source::Urls(urls)));
        let Ok([source]) = <[Source; 1]>::try_from(sources) else {
            bail!("{file}: needs exactly one of urls, maven, conda, pypi, nuget and npm");
        };
        Ok(Self { tool, version, profile, platform, file, sha256, source })
    }
}

fn check_file(file: &str, sha256: &str) -> Result<()> {
    let plain = file.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && file.chars().all(|c| c.is_ascii_alphanumeric() || "._+-".contains(c));
    ensure!(plain, "{file:?} is not a plain file name of letters, digits and ._+-");
    let hexadecimal = sha256.len() == 64 && sha256.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'));
    ensure!(hexadecimal, "{file}: its SHA-256 must be 64 lower-case hexadecimal digits");
    Ok(())
}

#[derive(Debug)]
pub struct Pins {
    /// Each tool's default version.
    pub defaults: BTreeMap<String, String>,
    pub tools: Vec<Pin>,
    pub crates: Vec<Pin>,
    /// The text that `crates` came from.
    pub cargo_lock: String,
}

impl Pins {
    /// Reads the given files, or the built-in ones. The built-in crates come only with the built-in pins.
    pub fn load(pins: Option<&Path>, cargo_lock: Option<&Path>) -> Result<Self> {
        let (name, text) = read(pins, "toolchains/pins.json", BUILT_IN_PINS)?;
        let (defaults, tools) = parse_pins(&name, &text)?;
        let (lock_name, cargo_lock) =
            read(cargo_lock, "tools/Cargo.lock", if pins.is_none() { BUILT_IN_LOCK } else { "" })?;
        let crates = parse_lock(&cargo_lock).context(lock_name)?;
        let loaded = Self { defaults, tools, crates, cargo_lock };
        let mut hashes = BTreeMap::new();
        for pin in loaded.all() {
            // Some file systems ignore case.
            let first = hashes.entry(pin.file.to_lowercase()).or_insert(&pin.sha256);
            ensure!(**first == pin.sha256, "{name}: {} is pinned with two different hashes", pin.file);
        }
        Ok(loaded)
    }

    pub fn all(&self) -> impl Iterator<Item = &Pin> {
        self.tools.iter().chain(&self.crates)
    }
}

fn read(path: Option<&Path>, built_in_name: &str, built_in: &str) -> Result<(String, String)> {
    let Some(path) = path else { return Ok((built_in_name.into(), built_in.into())) };
    let name = path.display().to_string();
    let mut text = String::new();
    File::open(paths::absolute(path)?)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(text.len() as u64 <= MAX_BYTES, "{name} is larger than {} MiB", MAX_BYTES >> 20);
    Ok((name, text.trim_start_matches('\u{feff}').into()))
}

fn parse_pins(name: &str, text: &str) -> Result<(BTreeMap<String, String>, Vec<Pin>)> {
    #[derive(Deserialize)]
    struct Version {
        schema: u32,
    }
    #[derive(Deserialize)]
    struct PinsFile {
        #[serde(default)]
        defaults: BTreeMap<String, String>,
        artifacts: Vec<Pin>,
    }
    let positioned = |error: serde_json::Error| {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        anyhow!("{name}:{line}:{column}: {}", message.trim_end_matches(&format!(" at line {line} column {column}")))
    };
    let Version { schema } = serde_json::from_str(text).map_err(positioned)?;
    ensure!(schema == 1, "{name}: its schema is {schema}, and this program reads schema 1");
    let PinsFile { defaults, artifacts } = serde_json::from_str(text).map_err(positioned)?;
    for (tool, version) in &defaults {
        let pinned = artifacts.iter().any(|pin| pin.tool == *tool && pin.version == *version);
        ensure!(pinned, "{name}: the default version of {tool}, {version}, has no artifacts");
    }
    Ok((defaults, artifacts))
}

fn parse_lock(text: &str) -> Result<Vec<Pin>> {
    #[derive(Deserialize)]
    struct Lock {
        #[serde(default)]
        package: Vec<Locked>,
    }
    #[derive(Deserialize)]
    struct Locked {
        name: String,
        version: String,
        /// Absent for the workspace's own crates.
        source: Option<String>,
        checksum: Option<String>,
    }
    let lock: Lock = toml::from_str(text)?;
    let pin = |Locked { name, version, checksum, .. }| {
        let file = format!("{name}-{version}.crate");
        let sha256 = checksum.with_context(|| format!("{name} {version} has no checksum, so it cannot be mirrored"))?;
        check_file(&file, &sha256)?;
        Ok(Pin {
            tool: CRATES.into(),
            version: version.clone(),
            profile: Profile::Packages,
            platform: ANY_PLATFORM.into(),
            file,
            sha256,
            source: Source::Package(Package::Crate { name, version }),
        })
    };
    lock.package.into_iter().filter(|locked| locked.source.is_some()).map(pin).collect()
}
