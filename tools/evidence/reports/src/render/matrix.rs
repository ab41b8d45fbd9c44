//! The checks of each `tla_matrix`, as a table.

use crate::plan::MatrixRow;
use crate::report::{Check, Report};
use diagnostics::text::{counted, shortened};
use std::collections::{BTreeMap, BTreeSet};

const MOST_SETTING_CHARS: usize = 40;

pub struct Table<'a> {
    pub label: &'a str,
    pub heading: Vec<String>,
    /// In the order declared.
    pub rows: Vec<(&'a Check, Vec<String>)>,
}

pub fn tables(report: &Report) -> Vec<Table<'_>> {
    let mut matrices = BTreeMap::<&str, Vec<(&MatrixRow, &Check)>>::new();
    for check in report.checks.values() {
        check.claim.matrix.iter().for_each(|row| matrices.entry(&row.label).or_default().push((row, check)));
    }
    matrices.into_iter().map(|(label, rows)| table(label, rows)).collect()
}

fn table<'a>(label: &'a str, mut rows: Vec<(&MatrixRow, &'a Check)>) -> Table<'a> {
    rows.sort_by_key(|(row, _)| row.index);
    let names: BTreeSet<_> = rows.iter().flat_map(|(row, _)| row.settings.keys().map(String::as_str)).collect();
    let heading =
        ["row", "tier"].into_iter().chain(names.iter().copied()).chain(["expects", "outcome", "checked", "time"]);
    let cells = |(row, check): &(&MatrixRow, &'a Check)| {
        let setting = |name: &&str| shortened(row.settings.get(*name).map_or("", String::as_str), MOST_SETTING_CHARS);
        let outcome = [check.claim.expect.clone(), check.outcome().to_owned(), extent(check), super::cost(check)];
        (
            *check,
            [row.row.clone(), row.tier.clone()].into_iter().chain(names.iter().map(setting)).chain(outcome).collect(),
        )
    };
    Table { label, heading: heading.map(str::to_owned).collect(), rows: rows.iter().map(cells).collect() }
}

/// The shards of a simulation draw different behaviours, and those of a search go through the same states.
fn extent(check: &Check) -> String {
    let counts = |name| check.current_results().iter().filter_map(move |result| result.metrics.get(name)?.as_u64());
    let behaviours = counts("traces").reduce(u64::saturating_add).map(|count| counted(count, "behaviour"));
    behaviours.or(counts("distinct_states").max().map(|count| counted(count, "state"))).unwrap_or_default()
}
