//! A campaign's directory. Each file is replaced in one step, so a kill at any moment leaves a whole corpus.

use super::config::{self, Generator};
use super::record::Record;
use crate::known::{self, Known};
use crate::library::{self, Library};
use crate::runtimes::Runtimes;
use crate::setup::Setup;
use crate::tally::Tally;
use crate::toml_file::TomlFile;
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use system::files;

const CONFIG: &str = "config.toml";
const KNOWN: &str = "known-differences.toml";
const RECORD: &str = ".operator-library";
const PREPARED: &str = ".prepared-library.json";
const PROGRESS: &str = "progress.json";
const SOURCES: &str = "tla";
const WORK: &str = ".work";

pub struct Corpus {
    /// Absolute.
    pub directory: PathBuf,
    pub shown: PathBuf,
}

impl Corpus {
    fn read(&self, name: &str) -> Result<TomlFile> {
        TomlFile::read(&self.directory.join(name), &self.shown.join(name).to_string_lossy())
    }

    fn has(&self, name: &str) -> bool {
        self.directory.join(name).exists()
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let (path, draft) = (self.directory.join(name), self.directory.join(format!("{name}.new")));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(text.as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Copies the library, so that later edits to the originals do not reach the campaign.
    pub fn create(&self, mut generator: Generator, seed: i64) -> Result<()> {
        let shown = self.shown.display();
        let is_empty = self.directory.read_dir().map_or(true, |mut entries| entries.next().is_none());
        ensure!(is_empty, "{shown} is not empty. Name a new directory with --corpus, or go on with `formal fuzz run`.");
        fs::create_dir_all(self.directory.join(SOURCES)).with_context(|| format!("cannot create {shown}"))?;
        for (index, entry) in generator.library.classpath.iter_mut().enumerate() {
            // A directory for each keeps the search order, and lets two have one name.
            let name = entry.path.file_name().filter(|_| entry.path.is_file()).map(|name| name.to_string_lossy());
            entry.shown = format!("{SOURCES}/{}{}", index + 1, name.map(|name| format!("/{name}")).unwrap_or_default());
            let is_needed = |file: &PathBuf| file.extension().is_some_and(|each| each == "tla" || each == "class");
            let copy = self.directory.join(&entry.shown);
            if entry.path.is_dir() {
                fs::create_dir_all(&copy)?;
            }
            for file in library::files_in(&entry.path)?.iter().filter(|file| entry.path.is_file() || is_needed(file)) {
                let to = if entry.path.is_file() { copy.clone() } else { copy.join(file.strip_prefix(&entry.path)?) };
                // Not `files::copy`, which would keep Bazel's outputs read-only.
                if !file.starts_with(&self.directory) {
                    files::write(&to, fs::read(file).with_context(|| format!("cannot read {}", file.display()))?)?;
                }
            }
        }
        self.write(KNOWN, &format!("version = {}\n", known::VERSION))?;
        self.write(CONFIG, &config::text(&generator, seed))
    }

    fn require(&self) -> Result<()> {
        let shown = self.shown.display();
        ensure!(self.has(CONFIG), "{shown} is not a corpus: it has no {CONFIG}. Make one with `formal fuzz init`.");
        Ok(())
    }

    /// Keeps other runs out until the file is dropped or this process ends. Returns an empty scratch directory too.
    pub fn lock(&self) -> Result<(File, PathBuf)> {
        self.require()?;
        let lock = File::create(self.directory.join(".lock")).context("cannot lock the corpus")?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another run is using {}", self.shown.display()),
            other => other.context("cannot lock the corpus")?,
        }
        let scratch = self.directory.join(WORK);
        // A run that was killed leaves its files.
        let _ = fs::remove_dir_all(&scratch);
        fs::create_dir_all(&scratch)?;
        Ok((lock, scratch))
    }

    /// Refuses a corpus that has changed since its first run. With `is_run`, that run may be this one.
    pub fn setup(&self, runtimes: &Runtimes, scratch: &Path, is_run: bool) -> Result<Setup> {
        self.require()?;
        let (generator, options) = config::read(&self.read(CONFIG)?, &self.directory)?;
        let record = Record::of(&self.directory, &generator, options.seed, runtimes)?;
        let has_run = self.has(RECORD);
        if has_run {
            let file = self.read(RECORD)?;
            let changes = Record::parse(&file.text, &file.shown)?.changes(&record).join("\n  ");
            let advice = "Undo that, or start a new corpus with `formal fuzz init`.";
            ensure!(
                changes.is_empty(),
                "{} has changed since its first run:\n  {changes}\n{advice}",
                self.shown.display()
            );
        } else {
            ensure!(
                !self.has(PROGRESS),
                "{} has {PROGRESS} but no {RECORD}, so its library is unknown",
                self.shown.display()
            );
        }
        let library: Library = match has_run && self.has(PREPARED) {
            true => files::read_json(&self.directory.join(PREPARED))?,
            false => library::build::build(&generator.library, runtimes, scratch)?,
        };
        let known = self.has(KNOWN).then(|| self.read(KNOWN)).transpose()?;
        let setup = Setup {
            java: Setup::java_of(&library, runtimes, |path| Ok(self.directory.join(path)))?,
            generator: library
                .generator(generator.settings)
                .with_context(|| self.shown.join(CONFIG).display().to_string())?,
            known: Known::new(options.shipped_differences, known.as_slice())?,
            runtimes: runtimes.clone(),
            outputs: self.directory.clone(),
            library,
            options,
        };
        if is_run && !has_run {
            self.write(PREPARED, &serde_json::to_string(&setup.library)?)?;
            self.write(RECORD, &record.text())?;
        }
        Ok(setup)
    }

    /// Cases are tried in order, so the next one's number is their count.
    pub fn tally(&self) -> Result<Tally> {
        if self.has(PROGRESS) { files::read_json(&self.directory.join(PROGRESS)) } else { Ok(Tally::default()) }
    }

    pub fn save(&self, tally: &Tally) -> Result<()> {
        self.write(PROGRESS, &(serde_json::to_string_pretty(tally)? + "\n"))
    }
}
