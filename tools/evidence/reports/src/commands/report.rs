//! `formal report`.

use crate::judge;
use crate::render::Format;
use crate::report::{self, Report, State};
use crate::run::Run;
use crate::sources::{event_file, events, service, test_logs};
use crate::{archive, compare};
use anyhow::{Context, Result, ensure};
use bazel_client::Bazel;
use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

const DEFAULT_PAGE: &str = "formal-report.html";

#[derive(clap::Args)]
pub struct Arguments {
    /// Report the last results on this machine for these target patterns. By default, for //...
    #[arg(group = "source")]
    patterns: Vec<String>,
    /// Report one `bazel test`, from the file of its --build_event_json_file or --build_event_binary_file.
    #[arg(long, value_name = "FILE", group = "source")]
    events: Option<PathBuf>,
    /// Report the next `bazel test` whose --bes_backend is this address. A port alone is on loopback; 0 is any free one.
    #[arg(long, value_name = "ADDRESS", group = "source", num_args = 0..=1, default_missing_value = "1985")]
    listen: Option<String>,
    /// Report an archived run, as it stood then.
    #[arg(long, value_name = "ARCHIVE", group = "source")]
    from: Option<PathBuf>,
    /// Write this .html, .md, .json or .sarif file. May be repeated. By default, formal-report.html, or with --format,
    /// standard output.
    #[arg(long, short, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Leave out the rows of a matrix that are in later tiers than this.
    #[arg(long, conflicts_with = "from")]
    tier: Option<String>,
    /// Keep the run in this .tar.gz, for `formal accept`.
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    archive: Option<PathBuf>,
    /// Show what differs from this earlier archive or JSON report.
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    bazel: Bazel,
}

pub fn run(arguments: &Arguments, format: Option<Format>) -> Result<u8> {
    // Whatever can be refused is refused before we wait for a build.
    let mut outputs = Vec::new();
    for path in &arguments.output {
        let known = Format::of_file(path).or(format);
        outputs.push((
            &**path,
            known.with_context(|| {
                format!("{} does not end in .html, .md, .json or .sarif. Give --format.", path.display())
            })?,
        ));
    }
    if outputs.is_empty() && format.is_none() && arguments.archive.is_none() {
        outputs.push((Path::new(DEFAULT_PAGE), Format::Html));
    }
    let baseline = arguments.compare.as_deref().map(read_baseline).transpose()?;

    let mut run = gather(arguments)?;
    arguments.tier.iter().try_for_each(|tier| run.plans.keep_tier(tier))?;
    let mut report = judge::report(&run);
    report.comparison = baseline.map(|baseline| compare::compare(&baseline, &report));
    if let Some(path) = &arguments.archive {
        archive::write(path, &run, &Format::Html.render(&report)?)?;
        super::remark(&format!("Wrote {}, whose SHA-256 is {}", path.display(), system::files::sha256_of_file(path)?));
    }
    for (path, format) in &outputs {
        crate::output::write_atomically(path, |file| Ok(file.write_all(format.render(&report)?.as_bytes())?))?;
        super::remark(&format!("Wrote {}", path.display()));
    }
    let printed = format.filter(|format| outputs.is_empty() || *format == Format::Json);
    super::print(&printed.unwrap_or(Format::Text).render(&report)?)?;

    // A rejection is for `bazel test` to fail on. This fails only if the report cannot tell what happened.
    let is_unknown = |state| matches!(state, State::Stale | State::Unavailable | State::NoResult);
    Ok(if report.partial || report.is_empty() || report.checks.values().any(|check| is_unknown(check.state)) {
        2
    } else {
        0
    })
}

fn gather(arguments: &Arguments) -> Result<Run> {
    let invocation = match (&arguments.from, &arguments.events, &arguments.listen) {
        (Some(path), ..) => return archive::read(path),
        (_, Some(path), _) => event_file::read(path)?,
        (.., Some(address)) => listen(address)?,
        _ => return Ok(test_logs::read(super::plans_of(&arguments.bazel, &arguments.patterns)?)),
    };
    Ok(events::read(&invocation, &arguments.bazel))
}

fn listen(address: &str) -> Result<bazel_client::Invocation> {
    let address = address.trim_start_matches("grpc://");
    let address = match address.trim_start_matches(':').parse::<u16>() {
        Ok(port) if !address.starts_with("::") => format!("127.0.0.1:{port}"),
        _ => address.to_owned(),
    };
    let listener = TcpListener::bind(&address).with_context(|| format!("cannot listen on {address}"))?;
    let bound = listener.local_addr()?;
    if !bound.ip().is_loopback() {
        super::remark("warning: this is not a loopback address. Whoever reaches it can decide what the report says.");
    }
    service::listen(listener, || {
        super::remark(&format!("Waiting for: bazel test --bes_backend=grpc://{bound} {}", events::PLAN_FLAG));
    })
}

fn read_baseline(path: &Path) -> Result<Report> {
    let shown = path.display();
    if path.extension().is_none_or(|extension| extension != "json") {
        return Ok(judge::report(&archive::read(path)?));
    }
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {shown}"))?;
    let report: Report = serde_json::from_str(&system::files::decode_source(&bytes))
        .with_context(|| format!("{shown} is not what `formal report --format json` writes"))?;
    ensure!(report.schema_version == report::SCHEMA_VERSION, "{shown} is from another version of rules_formal");
    Ok(report)
}
