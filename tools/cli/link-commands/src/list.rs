//! `links list` and `links check`.

use crate::output::{Format, exit_code, verdict_text, word};
use crate::project::Target;
use anyhow::Result;
use diagnostics::Location;
use link_table::{Endpoint, Link, LinkTable, Verdict};
use serde_json::json;
use source_index::Sources;

fn table(target: &Target) -> Result<LinkTable> {
    let project = target.binding()?;
    Ok(project.resolve(&project.model, &Sources::new(&project.sets)).tables().0)
}

pub fn check(target: &Target, format: Format) -> Result<u8> {
    let table = table(target)?;
    let LinkTable { label, verdict, summary, problems, caveats, remarks, unbound_actions, .. } = &table;
    let data = json!({"label": label, "verdict": verdict, "summary": summary, "problems": problems, "caveats": caveats, "remarks": remarks, "unbound_actions": unbound_actions});
    format.print(&data, || verdict_text(&table))?;
    Ok(exit_code(table.verdict))
}

fn links_of<'a>(table: &'a LinkTable, endpoint: &'a Endpoint) -> impl Iterator<Item = &'a Link> {
    table.links.iter().filter(move |link| link.endpoint == *endpoint)
}

fn rows(table: &LinkTable, endpoint: &Endpoint) -> Vec<[String; 5]> {
    let Location { path, line, .. } = &endpoint.location;
    let is_one_file =
        [table.endpoints.first(), table.endpoints.last()].iter().flatten().all(|each| each.location.path == *path);
    let place = if is_one_file { line.to_string() } else { format!("{path}:{line}") };
    let row = |id: &str, code: String| [place.clone(), word(endpoint.kind), endpoint.name.clone(), id.to_owned(), code];
    let code = |link: &Link| {
        link.source.as_ref().map_or("(unresolved)".to_owned(), |end| format!("{} at {}", end.symbol, end.node.location))
    };
    let rows: Vec<_> = links_of(table, endpoint).map(|link| row(&link.id, code(link))).collect();
    let unlinked = if table.hidden_actions.contains(&endpoint.name) { "(hidden)" } else { "" };
    if rows.is_empty() { vec![row(unlinked, String::new())] } else { rows }
}

/// A broken link is listed as such, and is no failure of this command.
pub fn list(target: &Target, format: Format) -> Result<u8> {
    let table = table(target)?;
    let entry = |endpoint| json!({"endpoint": endpoint, "links": Vec::from_iter(links_of(&table, endpoint))});
    let data = json!({"label": table.label, "verdict": table.verdict, "endpoints": Vec::from_iter(table.endpoints.iter().map(entry)), "problems": table.problems});
    format.print(&data, || {
        let header = ["LINE", "KIND", "ENDPOINT", "LINK", "CODE"].map(str::to_owned);
        let rows: Vec<_> =
            [header].into_iter().chain(table.endpoints.iter().flat_map(|each| rows(&table, each))).collect();
        let widths: Vec<_> =
            (0..5).map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0) + 2).collect();
        let line = |row: &[String; 5]| {
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect::<String>()
        };
        let text: String = rows.iter().map(|row| format!("{}\n", line(row).trim_end())).collect();
        if table.verdict == Verdict::Passed { text } else { format!("{text}\n{}", verdict_text(&table)) }
    })?;
    Ok(if table.verdict == Verdict::Incomplete { 2 } else { 0 })
}
