//! `restore` and `verify`: both re-hash a mirror, and differ in which files they then fetch.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::arguments::{Choice, Network};
use crate::download::Downloader;
use crate::mirror::{self, Incoming};
use crate::pins::{Package, Pin, Pins, Source};
use crate::report::{FileReport, Report, Status};
use crate::selection::Selection;
use crate::{clients, environment};

/// Which files to fetch.
#[derive(Clone, Copy)]
pub struct Fetch {
    pub missing: bool,
    pub damaged: bool,
}

pub fn run(choice: &Choice, fetch: Fetch, network: &Network) -> Result<Report> {
    let directory = environment::mirror(choice)?.context("name the mirror with --directory or RULES_FORMAL_MIRROR")?;
    let pins = Pins::load(choice.pins.as_deref(), choice.cargo_lock.as_deref())?;
    let mut selection = Selection::new(&pins, choice, Some(&directory))?;
    if fetch.missing {
        std::fs::create_dir_all(&directory).with_context(|| format!("cannot create {}", directory.display()))?;
    } else {
        ensure!(directory.is_dir(), "{} is not a directory; `formal toolchain restore` makes one", directory.display());
        if choice.tools.is_empty() {
            // Damage to another platform's or version's file must not go unseen.
            selection.add(pins.all().filter(|pin| directory.join(&pin.file).exists()));
        }
    }

    let mut files: Vec<_> =
        selection.files.iter().map(|file| FileReport::new(file, mirror::inspect(&directory, file.pin))).collect();
    let (wanted, reports): (Vec<&Pin>, Vec<_>) = (selection.files.iter().map(|file| file.pin).zip(&mut files))
        .filter(|(_, file)| {
            (fetch.missing && file.status == Status::Missing) || (fetch.damaged && file.status == Status::Damaged)
        })
        .unzip();
    if !wanted.is_empty() {
        let fetcher = Fetcher {
            directory: &directory,
            network,
            downloader: Downloader::new(network)?,
            crates: clients::fetch_crates(&wanted, &pins.cargo_lock, network),
        };
        for (index, (pin, file)) in wanted.iter().zip(reports).enumerate() {
            eprintln!("[{}/{}] {}", index + 1, wanted.len(), pin.file);
            (file.status, file.detail) = match fetcher.fetch(pin) {
                Ok(()) if file.status == Status::Damaged => (Status::Repaired, None),
                Ok(()) => (Status::Fetched, None),
                Err(error) => (Status::Failed, Some(format!("{error:#}"))),
            };
        }
    }

    let Selection { profile, platforms, left_out, .. } = selection;
    let mut report = Report { directory: Some(directory), profile, platforms, files, left_out, advice: Vec::new() };
    report.advice = advice(&report);
    Ok(report)
}

/// The commands that mend what is wrong with a mirror.
pub fn advice(report: &Report) -> Vec<String> {
    let remedies = [
        (Status::Missing, "To fetch what is missing, run `formal toolchain restore` with the same options."),
        (Status::Damaged, "To replace what is damaged, run `formal toolchain verify --repair` with the same options."),
        (
            Status::Failed,
            "What failed was left as it was. If the network is the cause, see --proxy, --timeout, --retries and \
             SSL_CERT_FILE; if it reaches only package registries, --profile packages.",
        ),
    ];
    remedies.into_iter().filter(|(status, _)| report.any(*status)).map(|(_, remedy)| remedy.into()).collect()
}

struct Fetcher<'a> {
    directory: &'a Path,
    network: &'a Network,
    downloader: Downloader,
    /// How Cargo's one call for all the crates went.
    crates: Result<()>,
}

impl Fetcher<'_> {
    fn fetch(&self, pin: &Pin) -> Result<()> {
        let incoming = Incoming::new(self.directory, pin)?;
        match &pin.source {
            Source::Urls(urls) => self.downloader.fetch(pin, urls, &incoming.path())?,
            Source::Package(package) => {
                let outcome = clients::fetch(pin, package, &incoming.path(), self.network);
                if let (Err(_), Package::Crate { .. }, Err(cause)) = (&outcome, package, &self.crates) {
                    bail!("{cause:#}");
                }
                outcome?;
            }
        }
        incoming.commit()
    }
}
