//! `doctor`: says where each tool comes from on this machine, and what is missing. It never uses the network.

use anyhow::Result;

use crate::arguments::Choice;
use crate::pins::{CRATES, Package, Pin, Pins, Profile, Source};
use crate::report::{FileReport, Report, Status};
use crate::selection::Selection;
use crate::{clients, environment, mirror, restore};

const NOT_COVERED: &str = "A mirror holds no Bazel modules: not rules_formal itself, `platforms`, or your other \
    dependencies. Offline, bazelw in the packages profile supplies those that Bazel and rules_formal need; for the \
    rest, or with your own Bazel, use `bazel vendor` or your own registry.\n\
    Tools that you bring yourself are not checked, and a release's prebuilt ones only with `--pins \
    toolchains/prebuilt.json`.";

pub fn run(choice: &Choice) -> Result<Report> {
    let directory = environment::mirror(choice)?;
    let pins = Pins::load(choice.pins.as_deref(), choice.cargo_lock.as_deref())?;
    let Selection { profile, platforms, files, left_out } = Selection::new(&pins, choice, directory.as_deref())?;
    let examine = |pin: &Pin| {
        let (status, detail) = match &directory {
            Some(directory) => mirror::inspect(directory, pin),
            None => (Status::Unmirrored, None),
        };
        match (status, origin(pin, profile)) {
            (Status::Missing, Ok(origin)) => {
                (status, Some(format!("Bazel would need the network, to get it {origin}")))
            }
            (Status::Unmirrored, Ok(origin)) => (status, Some(format!("Bazel gets it {origin}"))),
            (Status::Missing | Status::Unmirrored, Err(obstacle)) => (Status::Missing, Some(obstacle)),
            _ => (status, detail),
        }
    };
    let files = files.iter().map(|file| FileReport::new(file, examine(file.pin))).collect();
    let mut report = Report { directory, profile, platforms, files, left_out, advice: Vec::new() };
    report.advice = advice(&report);
    Ok(report)
}

/// How Bazel gets a file that no mirror holds, or why it cannot.
fn origin(pin: &Pin, profile: Profile) -> Result<String, String> {
    match &pin.source {
        Source::Package(Package::Npm(_)) => Ok("with the pinned Node's npm".into()),
        _ if (pin.profile, profile) == (Profile::Upstream, Profile::Packages) => {
            Err("In this profile Bazel takes it only from a mirror".into())
        }
        Source::Urls(urls) => {
            let url = urls.first().and_then(|url| reqwest::Url::parse(url).ok());
            Ok(format!("from {}", url.as_ref().and_then(reqwest::Url::host_str).unwrap_or("its maker")))
        }
        Source::Package(Package::Crate { .. }) => Ok("with the pinned Cargo".into()),
        Source::Package(Package::Nuget(_)) => Ok("from NuGet, with the pinned .NET SDK".into()),
        Source::Package(package) => {
            let program = clients::program(package);
            match environment::find_program(program) {
                Some(_) => Ok(format!("with `{program}`")),
                None => Err(format!("Bazel would get it with `{program}`, which is not on PATH")),
            }
        }
    }
}

fn advice(report: &Report) -> Vec<String> {
    let Some(directory) = &report.directory else {
        return vec![
            "No mirror is set, and whether the network serves these files was not tested. To work offline, run `formal \
             toolchain restore --directory DIR` where it does, and set RULES_FORMAL_MIRROR to DIR."
                .into(),
        ];
    };
    let mut advice = restore::advice(report);
    let lacks = |tool| report.files.iter().any(|file| file.serves(tool) && file.status != Status::Intact);
    if lacks("bazel") {
        advice.push("Only bazelw needs `bazel`.".into());
    }
    if lacks("dotnet") {
        advice.push("Only Dafny, P and targets with C# sources need `dotnet`.".into());
    }
    if lacks("node") || lacks("quint") {
        advice.push("Only Quint models need `node` and `quint`.".into());
    }
    if lacks("z3") {
        advice.push("Only Dafny needs `z3`.".into());
    }
    if lacks("apalache") {
        advice.push("RULES_FORMAL_APALACHE_JAR can name a jar in place of `apalache`.".into());
    }
    if ["rust", "zig", CRATES].into_iter().any(lacks) {
        advice.push(
            "`rust`, `zig` and `crates` only build our own tools, which a release or RULES_FORMAL_TOOLS_DIR supplies."
                .into(),
        );
    }
    let from_conda = report.files.iter().any(|file| file.serves("bazel") && file.file.ends_with(".conda"));
    if from_conda && environment::find_program("micromamba").is_none() {
        advice.push(
            "To install this Bazel, even from the mirror, bazelw needs `micromamba`, which is not on PATH.".into(),
        );
    }
    let in_use = crate::paths::path_variable("RULES_FORMAL_MIRROR").and_then(|path| crate::paths::absolute(&path).ok());
    if in_use.as_ref() != Some(directory) {
        advice.push(format!("For Bazel to use this mirror, set RULES_FORMAL_MIRROR to {}.", directory.display()));
    }
    advice.push(NOT_COVERED.into());
    advice
}
