//! Decides which pinned files a mirror should hold.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::arguments::Choice;
use crate::environment;
use crate::pins::{ANY_PLATFORM, CRATES, Package, Pin, Pins, Profile, Source};

pub struct Chosen<'a> {
    pub pin: &'a Pin,
    /// The tools that need the file, as `--tool` would name them.
    pub tools: BTreeSet<String>,
}

pub struct Selection<'a> {
    pub profile: Profile,
    pub platforms: Vec<String>,
    /// No two have the same file name.
    pub files: Vec<Chosen<'a>>,
    /// The tools that had to be left out, and why.
    pub left_out: Vec<String>,
}

impl<'a> Selection<'a> {
    pub fn new(pins: &'a Pins, choice: &Choice, mirror: Option<&Path>) -> Result<Self> {
        let platforms = platforms(pins, &choice.platforms)?;
        let mut selection =
            Self { profile: environment::profile(choice)?, platforms, files: Vec::new(), left_out: Vec::new() };
        let named = !choice.tools.is_empty();
        for tool in if named { choice.tools.clone() } else { every_tool(pins) } {
            if tool == CRATES && !pins.crates.is_empty() {
                selection.add(&pins.crates);
                continue;
            }
            let (tool, version) = tool_and_version(pins, &tool)?;
            for platform in selection.platforms.clone() {
                let candidates = pins.tools.iter().filter(|pin| {
                    pin.tool == tool && pin.version == version && [&platform, ANY_PLATFORM].contains(&&*pin.platform)
                });
                let (upstream, packages): (Vec<_>, Vec<_>) = candidates.partition(|p| p.profile == Profile::Upstream);
                // As in the repository rules: the makers' files win over a substitute when the mirror has them all.
                let mirrored = !upstream.is_empty()
                    && mirror.is_some_and(|mirror| upstream.iter().all(|pin| mirror.join(&pin.file).exists()));
                let is_on_npm = upstream.iter().all(|pin| matches!(pin.source, Source::Package(Package::Npm(_))));
                if selection.profile == Profile::Packages && !mirrored && !packages.is_empty() {
                    selection.add(packages);
                } else if upstream.is_empty() {
                    let gap = format!("{tool} {version} has no {} pin for {platform}", selection.profile);
                    ensure!(!named || selection.platforms.len() > 1, gap);
                    selection.leave_out(gap);
                } else if selection.profile == Profile::Upstream || mirrored || named || is_on_npm {
                    selection.add(upstream);
                } else {
                    selection.leave_out(format!(
                        "{tool} {version} comes only from a mirror in this profile. Where there is a network, run \
                         `formal toolchain restore --profile upstream --tool {tool}@{version} --directory DIR`"
                    ));
                }
            }
        }
        ensure!(!selection.files.is_empty(), "no pinned file is chosen. {}", selection.left_out.join("; "));
        Ok(selection)
    }

    pub fn add(&mut self, pins: impl IntoIterator<Item = &'a Pin>) {
        for pin in pins {
            let tool = if pin.tool == CRATES { CRATES.into() } else { format!("{}@{}", pin.tool, pin.version) };
            match self.files.iter_mut().find(|known| known.pin.file == pin.file) {
                Some(known) => known.tools.extend([tool]),
                None => self.files.push(Chosen { pin, tools: [tool].into() }),
            }
        }
    }

    fn leave_out(&mut self, reason: String) {
        if !self.left_out.contains(&reason) {
            self.left_out.push(reason);
        }
    }
}

fn every_tool(pins: &Pins) -> Vec<String> {
    pins.all().map(|pin| pin.tool.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn tool_and_version<'a>(pins: &'a Pins, request: &'a str) -> Result<(&'a str, &'a str)> {
    let (tool, version) = request.split_once('@').map_or((request, None), |(tool, version)| (tool, Some(version)));
    let versions: BTreeSet<_> = pins.tools.iter().filter(|pin| pin.tool == tool).map(|pin| &*pin.version).collect();
    ensure!(!versions.is_empty(), "--tool {request}: the tools are {}", every_tool(pins).join(", "));
    let only = versions.first().copied().filter(|_| versions.len() == 1);
    let known = Vec::from_iter(versions).join(", ");
    let version = version
        .or_else(|| pins.defaults.get(tool).map(String::as_str))
        .or(only)
        .with_context(|| format!("{tool} has no default version: use --tool {tool}@VERSION, with one of {known}"))?;
    let pinned = pins.tools.iter().any(|pin| pin.tool == tool && pin.version == version);
    ensure!(pinned, "--tool {request}: the pinned versions of {tool} are {known}");
    Ok((tool, version))
}

fn platforms(pins: &Pins, requested: &[String]) -> Result<Vec<String>> {
    let host = environment::host_platform();
    if requested.is_empty() {
        return Ok(vec![host]);
    }
    let mut known: BTreeSet<_> = pins.tools.iter().map(|pin| pin.platform.clone()).chain([host]).collect();
    known.remove(ANY_PLATFORM);
    let known = Vec::from_iter(known);
    for platform in requested {
        let valid = platform == "all" || known.contains(platform);
        ensure!(valid, "--platform {platform}: the platforms are {}, or all", known.join(", "));
    }
    Ok(known.into_iter().filter(|platform| requested.iter().any(|name| name == "all" || name == platform)).collect())
}
